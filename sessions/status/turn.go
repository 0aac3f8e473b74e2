package status

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"perch/internal/base/plain"
)

// The most characters that a Turn keeps.
const (
	maxPrompt  = 600
	maxMessage = 6000
)

// Turn is what was last said in a conversation. An agent gives it whole, and the keeper makes it Printable.
type Turn struct {
	Prompt string `json:"prompt,omitempty"`
	// Message is the agent's last, and is empty until the turn has finished.
	Message string `json:"message,omitempty"`
}

// Printable returns the start of the prompt as one line, and the end of the message as printable lines.
func (t Turn) Printable() Turn {
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(t.Message)) {
		lines = append(lines, plain.Line(line, len(line)))
	}
	message := []rune(strings.Join(lines, "\n"))
	if len(message) > maxMessage {
		message = message[len(message)-maxMessage:]
		message[0] = '…'
	}
	return Turn{Prompt: plain.Line(t.Prompt, maxPrompt), Message: string(message)}
}

// Question returns the question with which a message ends, as one line, or nothing if it ends otherwise.
// A list of options or a remark may follow the question, and any sentence if it is plainly put to the user.
// A short one comes with the sentence that explains it.
func Question(message string) string {
	const explained = 40 // characters from which a question can stand alone
	sentences := lastSentences(message)
	followed := false // by a sentence that could be its answer
	for i, question := range slices.Backward(sentences) {
		switch {
		case asks(question) && (!followed || isPutToUser(question)):
			if i > 0 && utf8.RuneCountInString(question) < explained && utf8.RuneCountInString(sentences[i-1]) <= 2*explained {
				question = sentences[i-1] + " " + question
			}
			return plain.Line(question, MaxTail)
		case !isRemark(question):
			followed = true
		}
	}
	return ""
}

// lastSentences returns those of a message's last line of prose, without emphasis.
// Code and lists are passed over, unless a list's last item is itself a question.
func lastSentences(message string) []string {
	item := regexp.MustCompile(`^([-*+•]|\d+[.)]|\(?[A-Za-z]\)|[A-Z]\.|Option \w+ ?[:—–-])\s+`)
	var last string
	inCode := strings.HasPrefix(message, "…") && strings.Count(message, "\n```")%2 == 1 // Printable may have cut it there
	for line := range strings.Lines(message) {
		line = strings.NewReplacer("**", "", "__", "").Replace(strings.TrimSpace(line))
		text := item.ReplaceAllString(line, "")
		switch {
		case strings.HasPrefix(line, "```"):
			inCode = !inCode
		case inCode, line == "":
		case strings.HasPrefix(line, "#"), strings.HasPrefix(line, ">"), strings.HasPrefix(line, "|"):
			last = "" // a heading's question is answered below it, and a quoted one is not the agent's
		case text == line && (!isRemark(text) || asks(text)), asks(text):
			last = text
		case text == line:
			last += " " + text
		}
	}
	var sentences []string
	for _, sentence := range regexp.MustCompile(`.+?([.!?؟][*_)]*\s+|[。！？]\s*|$)`).FindAllString(last, -1) {
		sentences = append(sentences, strings.TrimSpace(sentence))
	}
	return sentences
}

func asks(sentence string) bool {
	// A mark inside closing quotes or backticks belongs to what is quoted.
	end := strings.TrimRightFunc(sentence, func(r rune) bool {
		return strings.ContainsRune("*_)! ", r) || unicode.In(r, unicode.So, unicode.Variation_Selector)
	})
	mark, _ := utf8.DecodeLastRuneInString(end)
	return strings.ContainsRune("?？؟", mark) || startsWith(sentence, "please confirm", "please choose", "let me know which", "let me know whether", "tell me which", "tell me whether")
}

// isPutToUser reports whether a question is one that an agent does not ask only to answer it.
func isPutToUser(question string) bool {
	return regexp.MustCompile(`(?i)\b((shall|should|may) (I|we)|(do|would|could|can) you|want me to|go ahead|proceed)\b`).MatchString(question)
}

// isRemark reports whether a sentence can follow a question without answering it.
func isRemark(sentence string) bool {
	return !strings.ContainsFunc(sentence, unicode.IsLetter) ||
		startsWith(sentence, "(", "[", "if ", "otherwise", "or ", "i can ", "i'll ", "i’ll ", "i'd ", "i’d ", "i recommend ", "let me know", "just say", "reply ")
}

func startsWith(sentence string, openings ...string) bool {
	sentence = strings.ToLower(sentence)
	for _, opening := range openings {
		if strings.HasPrefix(sentence, opening) {
			return true
		}
	}
	return false
}
