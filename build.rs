//! Turns `WISHDIR_CORPUS` into `cfg(corpus)`, so that tests which need real data are reported as ignored without it.

fn main() {
    println!("cargo::rerun-if-env-changed=WISHDIR_CORPUS");
    println!("cargo::rustc-check-cfg=cfg(corpus)");
    if std::env::var_os("WISHDIR_CORPUS").is_some_and(|folder| !folder.is_empty()) {
        println!("cargo::rustc-cfg=corpus");
    }
}
