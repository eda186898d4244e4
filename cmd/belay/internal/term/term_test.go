package term

import (
	"encoding/json"
	"strings"
	"testing"
)

const hostile = "a\x1b[2J\u009b\r\n\u202eb\xff"

func TestOtherPeoplesTextStaysText(t *testing.T) {
	var out strings.Builder
	w := &Writer{out: &out, color: true}
	w.Printf("%s|%v|%d\n", hostile, Red.Of(hostile), 7)
	const escaped = `a\x1b[2J\u009b\r\n\u202eb` + "\ufffd"
	if want := escaped + "|\x1b[31m" + escaped + "\x1b[0m|7\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestJSONEscapesWhatATerminalWouldObey(t *testing.T) {
	var out strings.Builder
	const text = "\x1b\x7f\u009b\u202e\U000e0041 é&"
	NewWriter(&out).JSON(text)
	if want := `"\u001b\u007f\u009b\u202e\udb40\udc41 é&"` + "\n"; out.String() != want {
		t.Errorf("got %s, want %s", out.String(), want)
	}
	var back string
	if err := json.Unmarshal([]byte(out.String()), &back); err != nil || back != text {
		t.Errorf("read back %q, %v", back, err)
	}
}

func TestTableAlignsAroundColour(t *testing.T) {
	var out strings.Builder
	w := &Writer{out: &out, color: true}
	w.Table(" ", Row{Red.Of("é"), "x", ""}, Row{"long", "y", "z"}, Row{"a last cell sets no width"})
	if want := " \x1b[31mé\x1b[0m     x\n long  y  z\n a last cell sets no width\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestStatusDrawsOnlyOnATerminal(t *testing.T) {
	draw := func(terminal bool) string {
		var out strings.Builder
		s := NewStatus(&Writer{out: &out, terminal: terminal})
		s.Compiling("pagetype")()
		s.Progress(5, 0.5)
		s.Clear()
		return strings.ReplaceAll(out.String(), "\r\x1b[K", "|")
	}
	if got := draw(false); got != "" {
		t.Errorf("drew %q into a pipe", got)
	}
	want := "|Compiling pagetype (only the first time)...||[############............]  50%  5 checked|"
	if got := draw(true); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
