package gh

import "testing"

func TestLoginIsCompletedFromWhatGHKnows(t *testing.T) {
	const work = "git.example.com"
	known := []Account{{Host: DefaultHost, Login: "Ada"}, {Host: DefaultHost, Login: "bo"}, {Host: work, Login: "bo"}, {Host: work, Login: "cy"}}
	for given, want := range map[Account]string{
		{Login: "ada"}: "Ada", {Login: "cy"}: "cy@" + work, {Login: "bo", Host: "GIT.example.com"}: "bo@" + work, {Login: "new"}: "new",
	} {
		if got, err := given.Resolve(known); got.String() != want || err != nil {
			t.Errorf("%s became %s, %v; want %s", given, got, err, want)
		}
	}
	if got, err := (Account{Login: "bo"}).Resolve(known); err == nil {
		t.Errorf("a login on two hosts became %s", got)
	}
}

func TestAHostWithAPortIsRefusedButOneThatWasSavedLoads(t *testing.T) {
	a := Account{Login: "ada", Host: "git.example.com:8443"}
	if _, err := a.Resolve(nil); err == nil || a.Check() != nil {
		t.Errorf("choosing it gave %v, and loading it %v", err, a.Check())
	}
}

func TestAccountThatCouldBreakOutOfACommandIsRefused(t *testing.T) {
	for _, a := range []Account{
		{Login: "--help"}, {Login: "a b"}, {Login: "ada", Host: "a;b"}, {Login: "ada", Host: "https://github.com"},
		{Login: "ada", Name: "A\nB"}, {Login: "ada", Email: "<a@example.com>"}, {Login: "ada", SSHKey: "key"},
	} {
		if a.Check() == nil {
			t.Errorf("%#v passed", a)
		}
	}
}
