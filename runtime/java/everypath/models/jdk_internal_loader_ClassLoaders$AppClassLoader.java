package everypath.models;

final class jdk_internal_loader_ClassLoaders$AppClassLoader {}
