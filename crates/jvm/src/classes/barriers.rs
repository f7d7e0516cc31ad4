//! The parts of the class library that would act on the host, or need a real JVM.
//!
//! A call of one cuts the path where the user's code can be told why. It also keeps all that lies behind it from being lowered.

use std::cell::OnceCell;

use super::{Definition, Unsupported, flags};
use crate::descriptor;

/// What each is, and how the names of its classes begin. A `;` ends a name.
const BARRIERS: [(&str, &[&str]); 8] = [
    (
        "reflection",
        &[
            "java/lang/Class;",
            "java/lang/Class$",
            "java/lang/ClassLoader",
            "java/lang/ClassValue",
            "java/lang/Module",
            "java/lang/Package",
            "java/lang/StackWalker",
            "java/lang/invoke/",
            "java/lang/module/",
            "java/lang/reflect/",
            "java/util/ServiceLoader",
            "jdk/internal/loader/",
            "jdk/internal/module/",
            "jdk/internal/reflect/",
            "sun/invoke/",
            "sun/reflect/",
            "sun/misc/Unsafe",
        ],
    ),
    (
        "threads",
        &[
            "java/lang/Thread;",
            "java/lang/ThreadGroup",
            "java/lang/ref/Cleaner",
            "java/util/Timer",
            "java/util/concurrent/ForkJoin",
            "java/util/concurrent/CountedCompleter",
            "java/util/concurrent/CompletableFuture",
            "java/util/concurrent/Executors",
            "java/util/concurrent/ThreadPoolExecutor",
            "java/util/concurrent/locks/LockSupport",
            "jdk/internal/ref/",
        ],
    ),
    (
        "files",
        &[
            "java/io/File;",
            "java/io/FileDescriptor",
            "java/io/FileInputStream",
            "java/io/FileOutputStream",
            "java/io/Console",
            "java/io/RandomAccessFile",
            "java/nio/channels/",
            "java/nio/file/",
            "java/util/jar/",
            "java/util/zip/ZipFile",
            "sun/nio/ch/",
            "sun/nio/fs/",
        ],
    ),
    (
        "the network",
        &[
            "java/net/Inet",
            "java/net/Socket",
            "java/net/ServerSocket",
            "java/net/Datagram",
            "java/net/URL;",
            "sun/net/",
        ],
    ),
    (
        "the host",
        &[
            "java/lang/Process",
            "java/lang/Runtime;",
            "java/lang/Shutdown",
            "java/awt/",
            "javax/swing/",
            "java/util/logging/",
            "jdk/internal/util/StaticProperty",
        ],
    ),
    ("serialisation", &["java/io/ObjectInputStream", "java/io/ObjectOutputStream", "java/io/ObjectStream"]),
    (
        "security providers",
        &["java/lang/SecurityManager", "java/security/", "javax/crypto/", "javax/security/", "sun/security/"],
    ),
    (
        "locale data",
        &[
            "java/lang/CharacterName",
            "java/text/BreakIterator",
            "java/text/Normalizer",
            "java/time/zone/ZoneRulesProvider",
            "java/util/Calendar",
            "java/util/Currency",
            "java/util/ResourceBundle",
            "java/util/TimeZone",
            "jdk/internal/icu/",
            "sun/text/",
            "sun/util/calendar/",
            "sun/util/locale/provider/",
            "sun/util/resources/",
        ],
    ),
];

const HARMLESS: [&str; 2] = ["java/lang/reflect/Array", "java/lang/reflect/Modifier"];

pub fn apply(class: &mut Definition) {
    let name = format!("{};", class.name);
    let barrier = BARRIERS.iter().find(|(_, starts)| starts.iter().any(|start| name.starts_with(start)));
    let is_harmless = HARMLESS.contains(&&*class.name)
        || name.ends_with("Exception;")
        || class.flags & flags::INTERFACE != 0;
    let Some((what, _)) = barrier.filter(|_| !is_harmless) else { return };
    let class_name = descriptor::source_name(&class.name);
    for method in &mut class.methods {
        let used = if method.name.starts_with('<') {
            class_name.clone()
        } else {
            format!("{class_name}.{}", method.name)
        };
        method.code = OnceCell::from(Err(Unsupported(format!("{used} ({what})"))));
    }
}
