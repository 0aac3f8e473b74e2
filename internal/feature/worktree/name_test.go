package worktree

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestABranchIsNamedFromTheFirstWords(t *testing.T) {
	for task, want := range map[string]string{
		"Paginate the harvest report, 50 rows a page.":         "paginate-the-harvest-report",
		"fix: crash in v1.2 export\nIt happens daily":          "fix-crash-in-v1-2-export",
		"Investigate why the nightly reconciliation job fails": "investigate-why-the-nightly",
		"Исправь отчёт об урожае":                              "исправь-отчёт-об-урожае",
		"修复收成报告的分页问题。保留导出":                                     "修复收成报告的分页问题",
		strings.Repeat("x", 50):                                strings.Repeat("x", maxBranch),
		"--force ../@{u}.lock":                                 "force-u-lock",
		"🍐 ?":                                                  "task",
		"HEAD":                                                 "task",
		"":                                                     "task",
	} {
		if got := BranchName(task); got != want {
			t.Errorf("%q gave %q, not %q", task, got, want)
		}
	}
}

func TestGitTakesTheNameOfAnyTask(t *testing.T) {
	o, random := newOrchard(t), rand.New(rand.NewPCG(1, 2))
	parts := []string{" ", "\n", "\x00", "\xff", ".", "..", ".lock", "/", "-", "@{", "~", "\\", "*", "'", "a", "pear", "HEAD", "é", "\u0301", "\u202e", "果", "𠀀", "🍐", "。"}
	var refs strings.Builder
	names := map[string]bool{}
	for range 300 {
		var task strings.Builder
		for range random.IntN(60) {
			task.WriteString(parts[random.IntN(len(parts))])
		}
		name := BranchName(task.String())
		if !utf8.ValidString(name) || utf8.RuneCountInString(name) > maxBranch || name[0] == '-' {
			t.Fatalf("%q gave %q", task.String(), name)
		}
		if !names[name] {
			names[name] = true
			refs.WriteString("create refs/heads/" + name + " HEAD\n")
		}
	}
	o.sh(o.dir, "git update-ref --stdin <<'END'\n"+refs.String()+"END\n")
}
