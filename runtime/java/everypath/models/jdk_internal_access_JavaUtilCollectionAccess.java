package everypath.models;

interface jdk_internal_access_JavaUtilCollectionAccess {}
