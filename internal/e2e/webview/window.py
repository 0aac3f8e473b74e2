"""Shows an address in a bare WebKitGTK window, which takes the page's title."""
import sys

import gi

gi.require_versions({"Gtk": "3.0", "WebKit2": "4.1"})
from gi.repository import Gtk, WebKit2

page = WebKit2.WebView()
frame = Gtk.Window(child=page, default_width=1100, default_height=720)
page.bind_property("title", frame, "title")
page.load_uri(sys.argv[1])
frame.show_all()
Gtk.main()
