package parcel

func Postage(grams int) int {
	// Heavy parcels cost more.

	if grams > 1000 {
		return 9
	}
	return 3
}

func Idle(grams int) int {
	return grams
}

func Scale() func(int) int {
	return func(grams int) int { return grams / 1000 }
}

func Nothing() {}
