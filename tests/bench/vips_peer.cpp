// libvips doing the work of `texelview process`: texelview-vips-peer IN OUT scale|rotate|blur VALUE
#include <vips/vips8>

#include <cstdio>

int main(int argc, char** argv) {
    using vips::VImage;
    if (argc != 5 || VIPS_INIT(argv[0]))
        return 2;
    const std::string step = argv[3];
    const double value = std::stod(argv[4]);
    try {
        // Streaming is libvips at its fastest, but a rotation needs the whole image.
        const VipsAccess access = step == "rotate" ? VIPS_ACCESS_RANDOM : VIPS_ACCESS_SEQUENTIAL;
        VImage image = VImage::new_from_file(argv[1], VImage::option()->set("access", access))
                           .colourspace(VIPS_INTERPRETATION_scRGB);
        const bool hasAlpha = image.has_alpha();
        if (hasAlpha)
            image = image.premultiply(VImage::option()->set("max_alpha", 255.0));
        if (step == "scale")
            image = image.resize(value);
        else if (step == "rotate")
            image = image.rotate(
                value, VImage::option()->set("interpolate", vips::VInterpolate::new_from_name("bicubic")));
        else // Cut at 4 sigma.
            image = image.gaussblur(
                value, VImage::option()->set("min_ampl", 0.001)->set("precision", VIPS_PRECISION_FLOAT));
        if (hasAlpha)
            image = image.unpremultiply(VImage::option()->set("max_alpha", 255.0));
        image.colourspace(VIPS_INTERPRETATION_sRGB).write_to_file(argv[2]);
    } catch (const vips::VError& error) {
        std::fputs(error.what(), stderr);
        return 1;
    }
}
