#![no_main]

#[derive(arbitrary::Arbitrary, Debug)]
enum Shape {
    Point,
    Rectangle { width: u16, height: u16 },
}

libfuzzer_sys::fuzz_target!(|shape: Shape| {
    if let Shape::Rectangle { width, height } = shape {
        std::hint::black_box(width + height);
    }
});
