package machine

import (
	"slices"
	"testing"
	"time"

	"perch/sessions/status"
)

func (s *script) box(state BoxState) *script {
	s.now = s.now.Add(time.Millisecond)
	if s.m.BoxMatters(state) {
		s.m.Box(state, s.now)
	}
	return s
}

func TestCtrlCEndsADraftOnlyIfTheBoxEmpties(t *testing.T) {
	booted(t).box(BoxEmpty).typed("hi").box(BoxFilled).typed("\x03").obstacle(status.Draft).
		after(time.Minute).box(BoxUnclear).obstacle(status.Draft).box(BoxEmpty).obstacle("")
}

func TestAnEmptyBoxIsBelievedOnceKeysHaveHadTimeToShow(t *testing.T) {
	booted(t).box(BoxEmpty).typed("x\x7f").box(BoxEmpty).obstacle(status.Draft).after(keyLag).box(BoxEmpty).obstacle("")
}

func TestTextThatNoKeyExplainsIsADraft(t *testing.T) {
	booted(t).box(BoxFilled).obstacle(status.Draft)
}

func TestAStashIsADraftUntilItIsBroughtBack(t *testing.T) {
	booted(t).typed("hi").box(BoxFilled).typed("\x13").after(time.Minute).box(BoxEmpty).obstacle(status.Draft).
		typed("\x13").box(BoxFilled).typed("\x03").box(BoxEmpty).obstacle("")
}

func TestABoxThatHasGoneHoldsPromptsBack(t *testing.T) {
	s := booted(t).box(BoxHidden)
	unknownLayout := s.m.Readiness(s.now).WaitReasons
	s.box(BoxEmpty).box(BoxHidden)
	if gone := s.m.Readiness(s.now).WaitReasons; len(unknownLayout) > 0 || !slices.Equal(gone, []status.WaitReason{status.NoBox}) {
		t.Fatalf("the obstacles are %q and then %q", unknownLayout, gone)
	}
}
