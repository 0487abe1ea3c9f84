pub fn postage(grams: u32) -> u32 {
    if grams > 1000 {
        return 9;
    }
    3
}

pub fn idle(grams: u32) -> u32 { grams }

pub fn same<T>(parcel: T) -> T {
    parcel
}

pub fn doubled(numbers: &[u32]) -> Vec<u32> {
    numbers.iter().map(|number| 2 * number).collect()
}

fn main() {
    postage(same(1));
    same("box");
    doubled(&[]);
}
