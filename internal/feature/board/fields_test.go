package board

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func cardOf(front string) Card {
	c, _ := parseCard("a.md", []byte("---\n"+front+"\n---\n"), DefaultLayout())
	return DefaultLayout().canonicalize(c)
}

func TestATitleIsWhatItsWriterMeant(t *testing.T) {
	for _, title := range []string{
		"[WIP] #418 retry", `"Save" #418 is grey`, "'Save' #1", "[WIP]", "[[Pears]]", "[a, b]", "{{name}} #2", "{id}", "Issue # 418 again", "[WIP] # 418", "#418", "> 5 rows", "| #1", "a = b: c",
	} {
		if c := cardOf("title: " + title); c.Title != title || c.Error != "" {
			t.Errorf("%s: %+v", title, c)
		}
	}
	for front, title := range map[string]string{
		`title: "Save" # mine`: "Save", "title: [WIP] # mine": "[WIP]", `title: "C:\temp\new"`: `C:\temp\new`, `title: "a \"b\""`: `a "b"`,
		"title: Undo the\n  fix #418": "Undo the fix #418", "title:\n  - Undo #418": "Undo #418", "title: #418 is\n  grey": "#418 is grey",
		"title: >\n  Undo #418": "Undo #418", "titel: Pears": "Pears", "\u00a0Title\u00a0: Pears": "Pears",
	} {
		if c := cardOf(front); c.Title != title || c.Error != "" {
			t.Errorf("%q: %+v", front, c)
		}
	}
}

func TestNoWordOfATitleIsSilentlyDropped(t *testing.T) {
	words := []string{"[WIP]", `"Save"`, "'a'", "{b}", "#418", "# 7", "retry", "c:", "-", ">", "|", "&d", "*e", "!f", "[[g]]", "%", "@h", "`i`", ","}
	rapid.Check(t, func(t *rapid.T) {
		title := strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 2, 5).Draw(t, "words"), " ")
		quoted := strings.ContainsAny(title[:1], `"'`) && title[0] == title[len(title)-1]
		if c := cardOf("title: " + title); c.Error == "" && c.Title != title && !quoted {
			t.Fatalf("%s reads as %q", title, c.Title)
		}
	})
}

func TestAStepIsReadAndMovedWhereItWasWritten(t *testing.T) {
	for before, after := range map[string]string{
		"step: done": "step: doing", "State: Done": "State: doing", "column: done # mine": "column: doing # mine", "stauts: done": "stauts: doing",
		"status: done\nstep: Done": "status: doing\nstep: doing", "status:\nstep: done": "status: doing\nstep: doing", "status: done\nstep: 3": "status: doing\nstep: 3",
		"status: “done”": "status: doing", "status: #done": "status: doing", `status: "[[Done]]"`: "status: doing", "status: done #today": "status: doing #today",
		"status: ｄｏｎｅ": "status: doing", "done: true": "done: true\nstatus: doing", "state: Ohio\nstage: done": "state: Ohio\nstage: doing",
	} {
		b := boardWith(t, "a.md", "---\n"+before+"\n---\n")
		was := steps(b)
		_, err := b.Move("a", "doing")
		if got := content(t, b, "a.md"); was != "a:task:done" || err != nil || got != "---\n"+after+"\n---\n" || steps(b) != "a:task:doing" {
			t.Errorf("%q was %s and became %q, %v", before, was, got, err)
		}
	}
	if bug, note := cardOf("type: Bug\nFiled-By: me"), cardOf("type: recipe"); bug.Kind != "bug" || bug.FiledBy != "me" || note.Kind != "task" {
		t.Errorf("%+v and %+v", bug, note)
	}
}

func TestFieldsThatWouldBePassedOverAreAFault(t *testing.T) {
	for text, problem := range map[string]string{
		"+++\ntitle = \"Pears\"\n+++\n": "between +++", "\r\n;;;\r\n{}\r\n;;;": "line 2: front matter between ;;;", "---\ntitle = \"a: b\"\n---": "not of the form",
		"title: Pears\n---\nText": "line 1: title is outside", "----\nkind: bug\n----": "line 2: kind", "—\ntitle: a\n—": "line 2: title", " ---\nid: a\n ---": "line 2: id",
		"# Pears\n\n---\nstatus: parked\n---": "line 4: status", "# Pears\n\nStatus: Done": "line 3: status", "{\n  \"status\": \"done\"\n}": "line 2: status",
		"---\n\x1b[32mtitle: a\n---": "not of the form", "```yaml\nstatus: done\n```": "line 2: status", "---\nstatus: todo\nstep: done\n---": "status says todo and step says done",
	} {
		b := boardWith(t, "a.md", text)
		_, err := b.Move("a", "doing")
		wantError(t, err, problem)
		if content(t, b, "a.md") != text {
			t.Errorf("%q was written to", text)
		}
	}
	for _, text := range []string{"Status: waiting for Bo", "# Parse\n\n```\nstatus: done\n```", "+++ b/file\n", "Title: a book to read"} {
		if c := boardWith(t, "a.md", text).Read().Cards[0]; c.Error != "" {
			t.Errorf("%q: %s", text, c.Error)
		}
	}
}

func TestABodyMayLookLikeFields(t *testing.T) {
	for _, body := range []string{"+++\na = 1\n+++", "Status: done"} {
		c, err := boardWith(t, "a.md", "A note").Edit("a", Edit{Body: &body})
		if err != nil || c.Body != body || c.Step != "todo" {
			t.Errorf("%+v, %v", c, err)
		}
	}
}

func TestDatesAreReadAsToolsAndPeopleWriteThem(t *testing.T) {
	layouts := []string{
		time.RFC3339, time.RFC1123Z, time.RubyDate, time.ANSIC, time.DateTime, "2006-01-02 15:04:05 -0700", "2006-01-02 15:04:05.000 -07:00", "2006-01-02T15:04-0700",
		"2006-01-02 15:04:05-07", "2006/1/2 15:04", "2.1.2006 15:04", "January 2, 2006 3:04 PM", "Monday, 2 January 2006 at 15:04", "Jan 2, 2006, 3:04pm",
		"Mon Jan 2 15:04:05 2006 -0700", "20060102T150405Z0700", "2006-01-02t15:04:05",
	}
	rapid.Check(t, func(t *rapid.T) {
		layout, at := rapid.SampledFrom(layouts).Draw(t, "layout"), time.Unix(60*rapid.Int64Range(2e7, 4e7).Draw(t, "minute"), 0)
		if strings.Contains(layout, "07") {
			at = at.In(time.FixedZone("", 3600*rapid.IntRange(-11, 12).Draw(t, "zone")))
		}
		c := cardOf("created: " + at.Format(layout))
		if c.Warning != "" || c.Created.In(at.Location()).Format(layout) != at.Format(layout) {
			t.Fatalf("%s reads as %v %s", at.Format(layout), c.Created, c.Warning)
		}
	})
	day := time.Date(2026, 12, 31, 0, 0, 0, 0, time.Local)
	for front, want := range map[string]time.Time{
		"created: 31/12/2026": day, "created: 12/31/2026": day, "created: December 31st, 2026": day, `created: "[[2026-12-31]]"`: day, "date: 2026-12-31": day,
		"created: 1798711200": time.Unix(1798711200, 0), "created: Thu Dec 31 10:00:00 UTC 2026": time.Unix(1798711200, 0), "date: soon": {},
	} {
		if c := cardOf(front); !c.Created.Equal(want) || c.Warning != "" {
			t.Errorf("%s reads as %v %s", front, c.Created, c.Warning)
		}
	}
}

func TestADateThatCannotBeReadIsShownAndTheCardStillMoves(t *testing.T) {
	for text, warning := range map[string]string{"01/02/2026": "the day or the month first", "last week": "not a date", "2026-02-30": "not a date", "2026-12-31 10:00 XYZT": "not a date"} {
		c, err := boardWith(t, "a.md", "---\ncreated: "+text+"\n---").Move("a", "done")
		if err != nil || !strings.Contains(c.Warning, warning) || !c.Created.IsZero() {
			t.Errorf("%s: %+v, %v", text, c, err)
		}
	}
}
