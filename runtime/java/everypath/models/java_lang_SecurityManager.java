package everypath.models;

final class java_lang_SecurityManager {}
