package actions

import "reflect"

// takeChange sets a saved field to what the user asked for, unless that is what they were shown.
// So a form does not undo what was written by hand in the fields that it left alone.
func takeChange[T any](saved *T, shown, asked T) {
	if !reflect.DeepEqual(shown, asked) {
		*saved = asked
	}
}
