package cocoa

import (
	"errors"
	"strings"

	"github.com/ebitengine/purego"
	"github.com/ebitengine/purego/objc"
)

// Notification is plain text for the Notification Center.
type Notification struct {
	ID, Title, Body string
	// Buttons is one of the lists that the center was opened with, or empty.
	Buttons []string
	Sound   bool
}

// NotificationCenter is the app's UNUserNotificationCenter. It is for any thread.
type NotificationCenter struct{ center objc.ID }

// OpenNotificationCenter may be called once, and fails outside an app bundle. It calls clicked,
// on a thread of the system's, with a button's label or with something else for the notification itself.
func OpenNotificationCenter(buttonLists [][]string, clicked func(id, button string)) (*NotificationCenter, error) {
	const framework = "/System/Library/Frameworks/UserNotifications.framework/UserNotifications"
	if _, err := purego.Dlopen(framework, purego.RTLD_LAZY|purego.RTLD_GLOBAL); err != nil {
		return nil, err
	}
	defer autoreleasePool()()
	bundle := send(class("NSBundle"), "mainBundle")
	if send(bundle, "bundleIdentifier") == null || !strings.HasSuffix(goString(send(bundle, "bundlePath")), ".app") {
		return nil, errors.New("this program is not in an app bundle") // asking for the center would raise an exception
	}
	delegate, err := newDelegate(clicked)
	if err != nil {
		return nil, err
	}
	center := send(class("UNUserNotificationCenter"), "currentNotificationCenter")
	if center == null {
		return nil, errors.New("macOS has no notification center for this app")
	}
	send(center, "setDelegate:", delegate)
	categories := send(class("NSMutableSet"), "set")
	for _, buttons := range buttonLists {
		send(categories, "addObject:", newCategory(buttons))
	}
	send(center, "setNotificationCategories:", categories)
	return &NotificationCenter{send(center, "retain")}, nil
}

// newDelegate returns an object that is never released, as the center does not retain it.
func newDelegate(clicked func(id, button string)) (objc.ID, error) {
	delegate, err := objc.RegisterClass("PerchNotificationDelegate", objc.GetClass("NSObject"), nil, nil, []objc.MethodDef{{
		// Without this there is no banner while the app is in front.
		Cmd: objc.RegisterName("userNotificationCenter:willPresentNotification:withCompletionHandler:"),
		Fn: func(_ objc.ID, _ objc.SEL, _, _ objc.ID, present *systemBlock) {
			const sound, list, banner = 1 << 1, 1 << 3, 1 << 4
			present.call(sound | list | banner)
		},
	}, {
		Cmd: objc.RegisterName("userNotificationCenter:didReceiveNotificationResponse:withCompletionHandler:"),
		Fn: func(_ objc.ID, _ objc.SEL, _, response objc.ID, done *systemBlock) {
			request := send(send(response, "notification"), "request")
			clicked(goString(send(request, "identifier")), goString(send(response, "actionIdentifier")))
			done.call(0)
		},
	}})
	return send(objc.ID(delegate), "new"), err
}

func categoryID(buttons []string) objc.ID { return nsString(strings.Join(buttons, ",")) }

func newCategory(buttons []string) objc.ID {
	const noOptions, onlyWhenUnlocked uint = 0, 1
	actions := make([]objc.ID, len(buttons))
	for i, label := range buttons {
		actions[i] = send(class("UNNotificationAction"), "actionWithIdentifier:title:options:", nsString(label), nsString(label), onlyWhenUnlocked)
	}
	return send(class("UNNotificationCategory"), "categoryWithIdentifier:actions:intentIdentifiers:options:",
		categoryID(buttons), nsArray(actions...), nsArray(), noOptions)
}

// Show waits for the user, the first time, to allow notifications.
func (c *NotificationCenter) Show(n Notification) error {
	defer autoreleasePool()()
	if !c.authorize() {
		return errors.New("they are not allowed in System Settings, Notifications")
	}
	content := send(send(class("UNMutableNotificationContent"), "new"), "autorelease")
	send(content, "setTitle:", nsString(n.Title))
	send(content, "setBody:", nsString(n.Body))
	send(content, "setCategoryIdentifier:", categoryID(n.Buttons))
	if n.Sound {
		send(content, "setSound:", send(class("UNNotificationSound"), "defaultSound"))
	}
	request := send(class("UNNotificationRequest"), "requestWithIdentifier:content:trigger:", nsString(n.ID), content, null)

	result := make(chan error, 1)
	added := objc.NewBlock(func(_ objc.Block, failure objc.ID) {
		if failure == null {
			result <- nil
			return
		}
		result <- errors.New(goString(send(failure, "localizedDescription")))
	})
	defer added.Release()
	send(c.center, "addNotificationRequest:withCompletionHandler:", request, added)
	return <-result
}

func (c *NotificationCenter) authorize() bool {
	const sound, alert uint = 1 << 1, 1 << 2
	answer := make(chan bool, 1)
	answered := objc.NewBlock(func(_ objc.Block, granted bool, _ objc.ID) { answer <- granted })
	defer answered.Release()
	send(c.center, "requestAuthorizationWithOptions:completionHandler:", sound|alert, answered)
	return <-answer
}

// Withdraw takes a notification off the screen and out of the list.
func (c *NotificationCenter) Withdraw(id string) {
	defer autoreleasePool()()
	ids := nsArray(nsString(id))
	send(c.center, "removePendingNotificationRequestsWithIdentifiers:", ids)
	send(c.center, "removeDeliveredNotificationsWithIdentifiers:", ids)
}
