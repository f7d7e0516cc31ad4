int by_range(unsigned character) {
    return character >= '0' && character < '0' + BASE;
}

int by_difference(unsigned character) {
    return character - '0' < BASE;
}
