package permission

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAnEditIsPlacedInItsFileOrNotAtAll(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "the crop é.txt")
	if err := os.WriteFile(file, []byte("a\nb\nc\nd\npears\ne\npears too\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	type input struct {
		File    string `json:"file_path"`
		Old     string `json:"old_string,omitempty"`
		New     string `json:"new_string,omitempty"`
		All     bool   `json:"replace_all"`
		Content string `json:"content,omitempty"`
	}
	for in, want := range map[input]string{
		{File: file, Old: "too", New: "also"}:              "@@ -4,4 +4,4 @@\n d\n pears\n e\n-pears too\n+pears also\n",
		{File: file, Old: "pears", New: "figs", All: true}: "-pears\n+figs\n e\n-pears too\n+figs too\n",
		{File: file, Old: "b"}:                             " a\n-b\n c\n d\n pears\n",
		{File: file, Content: "a\nb\nc\nd\npears\ne\n"}:    " e\n-pears too\n",
		{File: file + ".new", Content: "a\n"}:              "@@ -0,0 +1,1 @@\n+a\n",
		{File: file, Old: "pears", New: "figs"}:            "",
		{File: file, Old: "plums", New: "figs"}:            "",
		{File: dir, Content: "a"}:                          "",
		{File: "relative", Content: "a"}:                   "",
	} {
		tool := map[bool]string{true: "Edit", false: "Write"}[in.Content == ""]
		raw, _ := json.Marshal(in)
		got := Describe(asked(tool, string(raw))).Patch
		if !strings.HasSuffix(got, want) || (got == "") != (want == "") {
			t.Errorf("%+v gives %q, want %q", in, got, want)
		} else if got != "" && !strings.Contains(got, "\n+++ \"b/"+filepath.Base(in.File)+"\"\n@@ ") {
			t.Errorf("%q does not name its file", got)
		}
	}
}
