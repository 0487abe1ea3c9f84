module example.com/post/parcel

go 1.22
