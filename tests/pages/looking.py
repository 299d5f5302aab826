"""Reading a page as the browser shows it."""

# The colours of an image at places given as fractions of its width and height.
PIXELS = """async ([source, places]) => {
    const image = new Image();
    image.src = source;
    await image.decode();
    const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
    canvas.drawImage(image, 0, 0);
    const at = (x, y) => canvas.getImageData(x * image.width, y * image.height, 1, 1).data;
    return places.map(([x, y]) => [...at(x, y)]);
}"""


def words(locator):
    return " ".join(locator.inner_text().split())
