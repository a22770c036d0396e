const LONGEST_SIDE = 2600;

// A smaller JPEG travels faster, and a browser that knows HEIC converts it on the way.
export async function shrunk(source, width = source.width, height = source.height) {
  const scale = Math.min(1, LONGEST_SIDE / Math.max(width, height));
  const canvas = Object.assign(document.createElement("canvas"), { width: width * scale, height: height * scale });
  const pen = Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high", fillStyle: "gray" });
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(source, 0, 0, canvas.width, canvas.height);
  return new Promise((done) => canvas.toBlob(done, "image/jpeg", 0.92));
}

export async function readyToSend(file) {
  try {
    const picture = await createImageBitmap(file);
    const isFine = Math.max(picture.width, picture.height) <= LONGEST_SIDE && /jpeg|png|webp/.test(file.type);
    return isFine ? file : (await shrunk(picture)) ?? file;
  } catch {
    return file; // the referee says what is wrong with it
  }
}
