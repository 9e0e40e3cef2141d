#pragma once

#include <texel/color.h>

#include <QString>

#include <optional>

// Colour spaces given by numbers instead of by a profile.
namespace texelview::io {

struct Chromaticity {
    double x = 0;
    double y = 0;
};

struct Primaries {
    Chromaticity red, green, blue, white;
};

/// Encodings of more than diffuse white, which are delivered as linear floats.
enum class HdrEncoding { None, Pq, Hlg };

constexpr double diffuseWhiteNits = 203;
/// Of the reference display of ITU-R BT.2100, with diffuse white at 1.
constexpr double hlgDisplayPeak = 1000 / diffuseWhiteNits;
/// PQ gives the display's light; HLG gives the scene's, from 0 to 1.
double hdrToLinear(HdrEncoding encoding, double signal);

struct ColorDescription {
    texel::ColorSpace space;
    HdrEncoding hdr = HdrEncoding::None;
    QString name;
};

/// From the code points of ITU-T H.273, as in an nclx box or a cICP chunk. Unknown ones mean sRGB,
/// and the name is empty if both are "unspecified".
ColorDescription describeCodePoints(int primaries, int transfer);

/// To linear sRGB, white adapted by the Bradford transform. Nothing for primaries that span no space.
std::optional<texel::Matrix3> toSrgb(const Primaries& primaries);
/// The same, but that primaries which stand for CIE XYZ itself are not adapted, as OpenEXR uses them.
std::optional<texel::Matrix3> sceneToSrgb(const Primaries& primaries);
Primaries primariesOf(const texel::Matrix3& toSrgb);

/// To the D50 XYZ in which ICC profiles give their primaries.
const texel::Matrix3& srgbToProfileXyz();

/// Removes what a file's rounding adds: white stays white, and sRGB is exactly the identity.
texel::Matrix3 withoutRounding(texel::Matrix3 toSrgb);

/// What a gamma and primaries without a profile say; nothing if that is sRGB, for which gamma 2.2 stands too.
std::optional<ColorDescription> describeGamma(std::optional<double> gamma,
                                              const std::optional<Primaries>& primaries);

/// By a name of the Color Interop Forum, such as "lin_ap1_scene", or one that OpenImageIO used before those.
/// Nothing for one that is not known.
std::optional<ColorDescription> describeNamedSpace(const QString& name);

ColorDescription adobeRgb();

texel::TransferCurve gammaCurve(double gamma);

inline std::array<double, 3> transformed(const texel::Matrix3& m, const std::array<double, 3>& v) {
    return {m[0] * v[0] + m[1] * v[1] + m[2] * v[2], m[3] * v[0] + m[4] * v[1] + m[5] * v[2],
            m[6] * v[0] + m[7] * v[1] + m[8] * v[2]};
}

} // namespace texelview::io
