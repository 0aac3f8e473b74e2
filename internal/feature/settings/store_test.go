package settings

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"perch/persist"
)

func edited(t *testing.T, s *Store, text string) {
	t.Helper()
	if err := os.WriteFile(s.Path(), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestAnUpdateKeepsAnEditByHand(t *testing.T) {
	s := NewStore(persist.HomeAt(t.TempDir()))
	edited(t, s, `{"terminal": {"scrollback": 50}, "Sidebar": {"dock": " Right"}}`)
	if err := s.Update(func(s *Settings) { s.Sidebar.Compact = true }); err != nil {
		t.Fatal(err)
	}
	got, err := s.file.File.Read()
	if err != nil || got.Terminal.Scrollback != 50 || got.Sidebar.Dock != DockRight || !got.Sidebar.Compact || got.Terminal.FontSize != Default().Terminal.FontSize {
		t.Fatalf("got %+v, %v", got, err)
	}
}

func TestAnEditToALinkedFileApplies(t *testing.T) {
	s, target := NewStore(persist.HomeAt(t.TempDir())), filepath.Join(t.TempDir(), "dotfile.json")
	if err := errors.Join(os.WriteFile(target, []byte("{}"), 0o600), os.Symlink(target, s.Path())); err != nil {
		t.Fatal(err)
	}
	go func() { _ = persist.Watch(t.Context(), s.File()) }()
	for end := time.Now().Add(20 * time.Second); !s.Current().Get().DoNotDisturb; time.Sleep(200 * time.Millisecond) {
		edited(t, s, `{"do_not_disturb": true}`)
		if time.Now().After(end) { // again and again, as the watch may not have begun
			t.Fatal("the edit was never read")
		}
	}
}

func TestAFileWithAMistakeIsReportedAndLeftAlone(t *testing.T) {
	s := NewStore(persist.HomeAt(t.TempDir()))
	const mistake = `{"terminal": {"scrollback": -1}}`
	edited(t, s, mistake)
	if err := s.Update(func(s *Settings) { s.Sidebar.Compact = true }); err != nil || !s.Current().Get().Sidebar.Compact {
		t.Fatalf("the change did not take effect: %v", err)
	}
	kept, _ := os.ReadFile(s.Path())
	if fault := s.File().Err().Get(); fault == nil || !strings.Contains(fault.Error(), "terminal.scrollback is -1") || string(kept) != mistake {
		t.Fatalf("fault %v, file %s", fault, kept)
	}
}
