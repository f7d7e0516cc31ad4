//! Keeps LLVM from taking the process down.
//!
//! On bad input LLVM may report a fatal error and exit, or simply crash. So it works on a thread of its own.
//! If that thread fails, it says why and sleeps for ever, and the caller gets an error.

use std::cell::{Cell, RefCell};
use std::ffi::{c_char, c_int};
use std::io::{self, Read};
use std::os::fd::{AsRawFd, RawFd};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Once, OnceLock, PoisonError};
use std::{mem, panic, ptr, thread};

use crate::Error;

/// LLVM recurses over nested constants and types. Only the pages that are touched cost anything.
const STACK_BYTES: usize = 256 << 20;
const CRASH_SIGNALS: [c_int; 6] =
    [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGTRAP, libc::SIGFPE, libc::SIGABRT];

static FATAL_ERROR_HANDLER: Once = Once::new();
static CATCHES_CRASHES: AtomicBool = AtomicBool::new(true);
static EARLIER_ACTIONS: OnceLock<[libc::sigaction; CRASH_SIGNALS.len()]> = OnceLock::new();

thread_local! {
    /// On a guarded thread, a pipe on which one byte tells the caller that the thread has failed.
    static ALARM: Cell<Option<RawFd>> = const { Cell::new(None) };
    static NOTES: RefCell<Arc<Mutex<Notes>>> = RefCell::default();
}

#[derive(Default)]
struct Notes {
    reading: String,
    failure: Option<String>,
}

/// Runs work that calls libLLVM, which must be open.
pub fn guarded<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> Result<T, Error> {
    // Installing a handler needs the library, but not yet a guard.
    FATAL_ERROR_HANDLER
        .call_once(|| llvm!(LLVMInstallFatalErrorHandler(on_fatal_error => extern "C" fn(*const c_char))));
    if CATCHES_CRASHES.load(Ordering::Relaxed) {
        EARLIER_ACTIONS.get_or_init(install_handlers);
    }
    let notes = Arc::new(Mutex::new(Notes::default()));
    let shared = Arc::clone(&notes);
    let (mut listener, alarm) = io::pipe().map_err(|reason| Error::NoThread { reason })?;
    let worker = thread::Builder::new().name("llvm".into()).stack_size(STACK_BYTES).spawn(move || {
        NOTES.set(shared);
        ALARM.set(Some(alarm.as_raw_fd()));
        let result = panic::catch_unwind(panic::AssertUnwindSafe(work));
        ALARM.set(None);
        result
    });
    let worker = worker.map_err(|reason| Error::NoThread { reason })?;
    if listener.read_exact(&mut [0]).is_ok() {
        let Notes { reading, failure } =
            mem::take(&mut *notes.lock().unwrap_or_else(PoisonError::into_inner));
        let message = failure.unwrap_or_else(|| "nothing, since it crashed on this input".into());
        return Err(Error::BrokenInput { name: reading, message });
    }
    worker.join().and_then(|result| result).unwrap_or_else(|panic| panic::resume_unwind(panic))
}

/// For a process that is not ours. A fatal error of LLVM is still caught, but a crash is not.
pub fn leave_signals_alone() {
    CATCHES_CRASHES.store(false, Ordering::Relaxed);
}

/// Names the input to blame if LLVM fails from now on.
pub fn now_reading(name: &str) {
    with_notes(|notes| notes.reading = name.into());
}

/// Gives up the guarded work.
pub(super) fn abandon(reason: String) -> ! {
    with_notes(|notes| notes.failure = Some(reason));
    raise_alarm(ALARM.get().expect("libLLVM is only called on a guarded thread"))
}

fn with_notes(change: impl FnOnce(&mut Notes)) {
    NOTES.with_borrow(|notes| change(&mut notes.lock().unwrap_or_else(PoisonError::into_inner)));
}

fn raise_alarm(alarm: RawFd) -> ! {
    // SAFETY: the pipe stays open while its thread lives, and a signal handler may call both functions.
    unsafe {
        libc::write(alarm, [1u8].as_ptr().cast(), 1);
        loop {
            libc::pause();
        }
    }
}

fn install_handlers() -> [libc::sigaction; CRASH_SIGNALS.len()] {
    CRASH_SIGNALS.map(|signal| {
        // SAFETY: all zeros is a valid `sigaction`, and `on_crash` only does what a handler may.
        unsafe {
            let [mut action, mut earlier]: [libc::sigaction; 2] = mem::zeroed();
            action.sa_sigaction = on_crash as extern "C" fn(c_int) as usize;
            action.sa_flags = libc::SA_ONSTACK;
            libc::sigaction(signal, &action, &mut earlier);
            earlier
        }
    })
}

extern "C" fn on_fatal_error(reason: *const c_char) {
    abandon(super::copy_text(reason).trim_end().into())
}

extern "C" fn on_crash(signal: c_int) {
    if let Some(alarm) = ALARM.get() {
        raise_alarm(alarm);
    }
    // Another thread has crashed. It meets the fault again on return, and then the earlier handler runs.
    let index = CRASH_SIGNALS.iter().position(|&crash| crash == signal);
    // SAFETY: a handler may call these functions, and the action is one that the system gave out.
    unsafe {
        match EARLIER_ACTIONS.get().zip(index).map(|(actions, index)| &actions[index]) {
            Some(earlier) if earlier.sa_sigaction != libc::SIG_DFL => {
                libc::sigaction(signal, earlier, ptr::null_mut())
            }
            _ => {
                libc::signal(signal, libc::SIG_DFL);
                libc::raise(signal)
            }
        };
    }
}
