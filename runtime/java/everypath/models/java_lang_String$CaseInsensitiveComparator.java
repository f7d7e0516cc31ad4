package everypath.models;

import java.util.Comparator;

abstract class java_lang_String$CaseInsensitiveComparator implements Comparator<String> {}
