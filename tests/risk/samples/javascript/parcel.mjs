export function postage(grams) {
  if (grams > 1000) {
    return 9;
  }
  return 3;
}

export function idle(grams) {
  return grams || 1;
}

export const idleArrow = (grams) => (grams ? 1 : 2);

export const idleBlock = (grams) => {
  return grams ? 1 : 2;
};

export function labels(parcels) {
  const title = "小包, größer"; return parcels.map((idleLabel) => title + idleLabel);
}

export function weights(parcels) {
  return parcels.map((parcel) => {
    const idleGrams = parcel.grams;
    return idleGrams;
  });
}

export function doubled(numbers) {
  return numbers.map((number) => 2 * number);
}

export class Van {
  load(parcel) { return parcel; }
  idleUnload(parcel) { return parcel; }
}
