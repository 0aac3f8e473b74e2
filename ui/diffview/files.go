package diffview

import (
	"path"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"perch/internal/tool/diff"
	"perch/ui/kit"
)

const (
	fileHeight = 26
	fileInset  = 5
)

// fileList has a line for each file, and widgets only for those on view.
type fileList struct {
	*fyne.Container
	scroller *kit.Scroller
	files    []diff.File
	current  int
	lines    []*fileLine
	choose   func(file int)
}

func newFileList(choose func(int)) *fileList {
	l := &fileList{scroller: kit.NewScroller(), choose: choose}
	l.scroller.OnScrolled = func(fyne.Position) { l.draw() }
	back := kit.NewBox(kit.Background, 0)
	l.Container = kit.Panel(func(size fyne.Size) {
		back.Resize(size)
		l.scroller.Resize(size)
		l.reveal()
	}, back, l.scroller.Scroll)
	return l
}

func (l *fileList) show(files []diff.File) {
	l.files = files
	l.draw()
}

func (l *fileList) mark(file int) {
	if file != l.current {
		l.current = file
		l.reveal()
	}
}

func (l *fileList) reveal() {
	if l.Size().Height > 0 {
		kit.ScrollTo(l.scroller.Scroll, float32(l.current)*fileHeight, fileHeight+2*fileInset)
	}
	l.draw()
}

func (l *fileList) draw() {
	area, size := l.scroller.Area, l.Size()
	l.scroller.SetHeight(float32(len(l.files))*fileHeight + 2*fileInset)
	first := int(max(l.scroller.Offset.Y-fileInset, 0) / fileHeight)
	end := min(first+int(size.Height/fileHeight)+2, len(l.files))
	for len(l.lines) < end-first {
		line := newFileLine(l.choose)
		l.lines, area.Objects = append(l.lines, line), append(area.Objects, line)
	}
	for i := first; i < first+len(l.lines); i++ {
		line := l.lines[i%len(l.lines)]
		kit.SetVisible(area, line, i < end)
		if i < end {
			kit.Put(line, fileInset, fileInset+float32(i)*fileHeight, size.Width-2*fileInset, fileHeight)
			line.show(i, l.files[i], i == l.current)
		}
	}
}

// fileLine is a file's name, its folder and its counts.
type fileLine struct {
	widget.BaseWidget
	kit.Hover
	kit.Click
	index                int
	current              bool
	back                 *kit.Box
	name, folder, counts *kit.Text
}

func newFileLine(choose func(int)) *fileLine {
	small := kit.Font{Size: kit.ChipSize}
	l := &fileLine{
		back: kit.NewBox(kit.Clear, 5), name: kit.NewText("", kit.Font{Size: kit.TailSize}, kit.Ink),
		folder: kit.NewText("", small, kit.Muted), counts: kit.NewText("", small, kit.Muted),
	}
	l.OnClick, l.OnHover = func() { choose(l.index) }, func(bool) { l.light() }
	l.ExtendBaseWidget(l)
	return l
}

func (l *fileLine) show(index int, f diff.File, current bool) {
	l.index, l.current = index, current
	folder, name := path.Split(pathLabel(f.Path))
	l.name.Set(name, kit.Ink)
	l.folder.Set(strings.TrimSuffix(folder, "/"), kit.Muted)
	l.counts.Set(countsLabel(f), kit.Muted)
	l.light()
	l.place(l.Size())
}

// countsLabel is a file's counts, or a word where they would say too little.
func countsLabel(f diff.File) string {
	switch {
	case f.Err != nil:
		return "unreadable"
	case f.Binary:
		return "binary"
	case f.LineCounts != diff.LineCounts{}:
		return counts(f.LineCounts)
	}
	return [...]string{diff.Modified: "mode", diff.Created: "new", diff.Deleted: "deleted", diff.Renamed: "renamed", diff.Copied: "copied"}[f.Change]
}

func (l *fileLine) light() {
	fill := kit.Clear
	if l.current {
		fill = kit.Selected
	} else if l.Hovered() {
		fill = kit.Hovered
	}
	l.back.SetFill(fill)
}

func (l *fileLine) place(size fyne.Size) {
	const space = 7
	right := size.Width - space - l.counts.Width()
	name := min(l.name.Width(), right-2*space)
	l.back.Resize(size)
	kit.Put(l.name, space, 0, name, size.Height)
	kit.Put(l.folder, name+2*space, 0, right-name-3*space, size.Height)
	kit.Put(l.counts, right, 0, l.counts.Width(), size.Height)
}

func (l *fileLine) CreateRenderer() fyne.WidgetRenderer {
	return &kit.Parts{Of: []fyne.CanvasObject{l.back, l.name, l.folder, l.counts}, Place: l.place}
}
