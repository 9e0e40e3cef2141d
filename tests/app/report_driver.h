#pragma once

/// Sorts a report's ranking, jumps to its largest error, and leaves what it saw as the page's text.
/// Apart from the test, as moc cannot read a raw string of several lines.
inline constexpr const char* reportDriver = R"(<script>addEventListener("load", () => {
    const order = () => [...document.querySelectorAll("#ranking a")].map(link => link.textContent).join();
    const found = [order()], psnr = document.querySelectorAll("#ranking th")[2];
    psnr.click(), psnr.click(), found.push(order());
    const pair = document.querySelector(".pictures"), ring = pair.querySelector("u");
    found.push(ring.getBoundingClientRect().width > 20);
    pair.querySelector("[data-x]").click();
    const [view, spot] = [ring.closest(".view"), ring].map(each => each.getBoundingClientRect());
    found.push(Math.round(spot.x + spot.width / 2 - view.x - view.width / 2) + 0, spot.width > 33);
    const patch = pair.querySelectorAll(".patch")[1], canvas = new OffscreenCanvas(96, 96).getContext("2d");
    canvas.drawImage(patch, 0, 0);
    found.push(canvas.getImageData(48, 48, 1, 1).data[0], patch.style.imageRendering);
    document.body.textContent = encodeURI(found.join(";"));
});</script>)";
