package notify

import (
	"fmt"
	"strings"
	"unicode"
)

// toastXML is a note as Windows takes it. A click hands back the token, and after a space the button's label.
func toastXML(note Notification, token string) string {
	duration := "short"
	if note.Kind == Waiting {
		duration = "long" // only a reminder or an alarm stays for good, and those can break through Do Not Disturb
	}
	var xml strings.Builder
	fmt.Fprintf(&xml, `<toast launch="%s" duration="%s"><visual><binding template="ToastGeneric">`, token, duration)
	fmt.Fprintf(&xml, `<text>%s</text><text>%s</text></binding></visual><actions>`, escapeXML(note.Title), escapeXML(note.Body))
	for _, button := range note.buttons() {
		fmt.Fprintf(&xml, `<action content="%s" arguments="%s %[1]s" activationType="background"/>`, button, token)
	}
	fmt.Fprintf(&xml, `</actions><audio silent="%t"/></toast>`, note.Kind.quiet())
	return xml.String()
}

// escapeXML leaves only ASCII, as go-ole cuts a string short by one unit for each emoji in it.
func escapeXML(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		switch {
		case r < ' ' || r == 0xFFFE || r == 0xFFFF: // XML has no way to write these
			escaped.WriteString("&#xFFFD;")
		case r > unicode.MaxASCII || strings.ContainsRune("<>&", r):
			fmt.Fprintf(&escaped, "&#x%X;", r)
		default:
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}
