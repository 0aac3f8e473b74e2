package cocoa

// ClipboardPNG returns the image on the clipboard, or nothing.
func ClipboardPNG() []byte {
	defer autoreleasePool()()
	board := send(class("NSPasteboard"), "generalPasteboard")
	if png := send(board, "dataForType:", nsString("public.png")); png != null {
		return goBytes(png)
	}
	tiff := send(board, "dataForType:", nsString("public.tiff"))
	if tiff == null {
		return nil
	}
	const asPNG uint = 4
	image := send(class("NSBitmapImageRep"), "imageRepWithData:", tiff)
	return goBytes(send(image, "representationUsingType:properties:", asPNG, send(class("NSDictionary"), "dictionary")))
}
