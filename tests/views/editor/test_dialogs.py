from debugger.views.kit.dialog import Dialog


def test_a_dialog_never_opens_larger_than_the_screen(window):
    dialog = Dialog(window, "Large", (9000, 9000))
    dialog.fill("", [], {})
    dialog.open()
    room = window.screen().availableSize()
    assert dialog.width() < room.width() and dialog.height() < room.height()
    dialog.reject()
