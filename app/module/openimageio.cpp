#include "module/channel.h"

#include <OpenImageIO/imageio.h>

#include <cstring>
#include <map>

namespace texelview::module {
namespace {

using OIIO::TypeDesc;
namespace text = OIIO::Strutil;

void check(bool succeeded, const OIIO::ImageInput& input) {
    if (succeeded)
        return;
    std::string why = input.geterror();
    why = text::replace(why.substr(0, why.find('\n')), inputPath, "it", true);
    if (text::icontains(why, "bad_alloc"))
        throw std::bad_alloc();
    if (const std::size_t at = text::ifind(why, "unsupported "); at != std::string::npos)
        fail("unsupported", std::string("a ") + input.format_name() + " file with " +
                                why.substr(at + std::strlen("unsupported ")));
    if (text::icontains(why, "not supported"))
        fail("unsupported", std::string("this kind of ") + input.format_name() + " file (" + why + ")");
    const bool isShort = text::icontains(why, "end of file") || text::icontains(why, "read error");
    fail("damage", isShort ? "it is cut short" : why.empty() ? "it cannot be decoded" : why);
}

void describeColor(const std::string& plugin, const OIIO::ImageSpec& spec) {
    if (const OIIO::ParamValue* profile = spec.find_attribute("ICCProfile"))
        say("profile", std::string(static_cast<const char*>(profile->data()), profile->datasize()));
    // A DDS file's "linear" only means that a GPU will not decode it, and most hold pictures.
    const std::string space = plugin == "dds" ? "" : spec.get_string_attribute("oiio:ColorSpace");
    if (const float gamma = spec.get_float_attribute("oiio:Gamma"); gamma > 0)
        say("gamma", gamma);

    else if (text::icontains(space, "log") || spec.get_string_attribute("dpx:Transfer") == "Printing density")
        say("unread", "log");
    else
        say("space", space);
}

void describeFields(const std::string& plugin, const OIIO::ImageSpec& spec) {
    bool hasCameraData = false;
    for (const OIIO::ParamValue& field : spec.extra_attribs) {
        const std::string name = field.name().string();
        if (text::starts_with(name, "oiio:") || field.type().numelements() > 16)
            continue;
        say("field", name + '\t' + field.get_string());
        hasCameraData |= name == "Make" || name == "Copyright" || name == "Artist" ||
                         text::starts_with(name, "GPS:") || text::starts_with(name, "IPTC:");
    }
    if (plugin == "raw" || hasCameraData)
        say("unread", plugin == "raw" ? "raw" : "metadata");
    if (text::starts_with(spec.get_string_attribute("ResolutionUnit"), "in"))
        say("dots", spec.get_float_attribute("XResolution"));
}

Pixels describeFrame(const std::string& plugin, OIIO::ImageInput& input, int frame, int slices) {
    const int image = frame / slices;
    if (input.seek_subimage(image, 1))
        say("unread", "levels");
    input.geterror();
    check(input.seek_subimage(image, 0), input);
    const OIIO::ImageSpec spec = input.spec();

    const TypeDesc type = spec.format == TypeDesc::HALF ? TypeDesc::FLOAT : spec.format;
    const bool isSigned = type.is_signed();
    say("type", (type.is_floating_point() ? "float"
                 : isSigned               ? "int"
                                          : "uint") +
                    std::to_string(8 * type.size()));
    if (spec.format == TypeDesc::HALF)
        say("half");
    const std::map<std::string, int> numbers{
        {"width", spec.width},
        {"height", spec.height},
        {"channels", spec.nchannels},
        {"alpha", spec.alpha_channel},
        {"bits", plugin == "dpx" || plugin == "jpeg2000" ? spec.get_int_attribute("oiio:BitsPerSample") : 0},
        {"orientation", spec.get_int_attribute("Orientation", 1)}};
    for (const auto& [key, number] : numbers)
        say(key, number);
    say("aspect", spec.get_float_attribute("PixelAspectRatio", 1));
    describeColor(plugin, spec);
    describeFields(plugin, spec);

    const auto read = [=, &input](void* pixels) {
        check(slices == 1 ? input.read_image(image, 0, 0, spec.nchannels, type, pixels)
                          : input.read_scanlines(0, 0, spec.y, spec.y + spec.height, spec.z + frame, 0,
                                                 spec.nchannels, type, pixels),
              input);
        // Some readers report what they could not read, and carry on.
        check(!input.has_error(), input);
    };
    return {std::size_t(spec.width) * spec.height * spec.nchannels * type.size(), read};
}

} // namespace

void servePlugin(const std::string& plugin) {
    if (plugin == "dicom")
        serveDicom();
    OIIO::attribute("threads", 1);
    OIIO::ImageSpec wishes;
    wishes["oiio:UnassociatedAlpha"] = 1;
    const auto input = OIIO::ImageInput::create(plugin);
    if (!input || input->format_name() != plugin)
        fail("unsupported", "with this build of OpenImageIO, the format " + plugin);
    OIIO::ImageSpec spec;
    check(input->open(inputPath, spec, wishes), *input);

    // The slices of a volume are frames too.
    const int slices = std::max(spec.depth, 1);
    int images = 1;
    while (slices == 1 && images < 10000 && input->seek_subimage(images, 0))
        ++images;
    serve(images * slices, [&](int frame) { return describeFrame(plugin, *input, frame, slices); });
}

} // namespace texelview::module
