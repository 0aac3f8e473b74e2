// A Wayland window that stands for the user's editor. It writes its keys and its focus to files.
imports.gi.versions.Gtk = '3.0';
const {GLib, Gtk} = imports.gi;
Gtk.init(null);
const editor = new Gtk.Window({title: 'Editor', default_width: 500, default_height: 300});
const save = (name, text) => GLib.file_set_contents(`editor.${name}`, text);
let typed = '';
editor.connect('key-press-event', (_, key) => {
    const code = imports.gi.Gdk.keyval_to_unicode(key.get_keyval()[1]);
    save('typed', typed += code ? String.fromCodePoint(code) : '');
});
editor.connect('notify::is-active', () => save('focused', String(editor.is_active)));
editor.show_all();
Gtk.main();
