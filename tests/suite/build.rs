//! Turns `WISHDIR_CORPUS` into `cfg(corpus)`, and Xvfb with xdotool into `cfg(desktop)`, so that tests which need
//! them are reported as ignored without them.

fn main() {
    println!("cargo::rerun-if-env-changed=WISHDIR_CORPUS");
    println!("cargo::rustc-check-cfg=cfg(corpus)");
    if std::env::var_os("WISHDIR_CORPUS").is_some_and(|folder| !folder.is_empty()) {
        println!("cargo::rustc-cfg=corpus");
    }

    println!("cargo::rerun-if-env-changed=WISHDIR_DESKTOP");
    println!("cargo::rustc-check-cfg=cfg(desktop)");
    // Setting WISHDIR_DESKTOP makes Cargo look again once the tools have been installed.
    if std::env::var_os("WISHDIR_DESKTOP").is_some() || ["Xvfb", "xdotool"].into_iter().all(is_installed) {
        println!("cargo::rustc-cfg=desktop");
    }
}

fn is_installed(program: &str) -> bool {
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).any(|folder| folder.join(program).is_file())
}
