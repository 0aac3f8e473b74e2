// Package entry is main's way to the windows. With the headless tag there are none, and nothing of Fyne is linked.
package entry
