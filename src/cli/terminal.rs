//! Makes sure that someone hears of a fatal error. On Windows the game has no console of its own, so that a double click
//! opens none: it borrows that of the terminal that started it, and without one it shows a box.

use super::output;

/// Call it before anything is printed.
#[cfg(all(windows, feature = "client"))]
pub fn attach() {
    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn AttachConsole(process: u32) -> i32;
    }
    const PARENT_PROCESS: u32 = u32::MAX;
    AttachConsole(PARENT_PROCESS);
    let print = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        print(panic);
        show_if_unheard(&format!("Wishdir has met a fault of its own.\n\n{panic}"));
    }));
}

#[cfg(all(windows, feature = "client"))]
pub fn show_if_unheard(message: &str) {
    use std::os::windows::io::AsRawHandle;
    if std::io::stderr().as_raw_handle().is_null() {
        let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error);
        dialog.set_title("Wishdir").set_description(message).show();
    }
}

#[cfg(not(all(windows, feature = "client")))]
pub fn attach() {}

#[cfg(not(all(windows, feature = "client")))]
pub fn show_if_unheard(_: &str) {}

pub fn tell_fatal(message: &str) {
    output::tell(message);
    show_if_unheard(message);
}
