#include "io/color/color_description.h"

#include <texel/error.h>

#include <QMap>
#include <QStringList>
#include <algorithm>
#include <cmath>

namespace texelview::io {
namespace {

using texel::Matrix3;
using Vector3 = std::array<double, 3>;

constexpr Chromaticity d65{0.3127, 0.3290};
constexpr Chromaticity illuminantC{0.310, 0.316};
constexpr Primaries srgbPrimaries{{0.64, 0.33}, {0.30, 0.60}, {0.15, 0.06}, d65};

struct NamedPrimaries {
    int code;
    const char* name;
    Primaries primaries;
};

constexpr NamedPrimaries codedPrimaries[] = {
    {4, "BT.470 M", {{0.67, 0.33}, {0.21, 0.71}, {0.14, 0.08}, illuminantC}},
    {5, "BT.601 PAL", {{0.64, 0.33}, {0.29, 0.60}, {0.15, 0.06}, d65}},
    {6, "BT.601 NTSC", {{0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}, d65}},
    {7, "SMPTE 240M", {{0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}, d65}},
    {8, "Film", {{0.681, 0.319}, {0.243, 0.692}, {0.145, 0.049}, illuminantC}},
    {9, "Rec. 2020", {{0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}, d65}},
    {10, "XYZ", {{1, 0}, {0, 1}, {0, 0}, {1.0 / 3, 1.0 / 3}}},
    {11, "DCI-P3", {{0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}, {0.314, 0.351}}},
    {12, "Display P3", {{0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}, d65}},
    {22, "EBU 3213", {{0.630, 0.340}, {0.295, 0.605}, {0.155, 0.077}, d65}},
};

Vector3 xyzOf(Chromaticity white) {
    return {white.x / white.y, 1, (1 - white.x - white.y) / white.y};
}

Matrix3 diagonal(const Vector3& v) {
    return {v[0], 0, 0, 0, v[1], 0, 0, 0, v[2]};
}

Matrix3 toXyz(const Primaries& p, const Vector3& adaptedWhite) {
    constexpr Matrix3 bradford{0.8951, 0.2664, -0.1614, -0.7502, 1.7135, 0.0367, 0.0389, -0.0685, 1.0296};
    const auto z = [](Chromaticity c) { return 1 - c.x - c.y; };
    const Matrix3 unscaled{p.red.x,  p.green.x, p.blue.x,   p.red.y,  p.green.y,
                           p.blue.y, z(p.red),  z(p.green), z(p.blue)};
    const Matrix3 native =
        texel::product(unscaled, diagonal(transformed(texel::inverse(unscaled), xyzOf(p.white))));
    const Vector3 from = transformed(bradford, xyzOf(p.white)), to = transformed(bradford, adaptedWhite);
    const Matrix3 gains = diagonal({to[0] / from[0], to[1] / from[1], to[2] / from[2]});
    return texel::product(texel::product(texel::inverse(bradford), gains), texel::product(bradford, native));
}

} // namespace

ColorDescription describeCodePoints(int primaries, int transfer) {
    constexpr int unspecified = 2;
    ColorDescription result{.name = primaries == unspecified && transfer == unspecified ? "" : "sRGB"};
    for (const auto& known : codedPrimaries) {
        if (known.code == primaries) {
            result.space.toSrgb = toSrgb(known.primaries).value_or(texel::identityMatrix);
            result.name = known.name;
        }
    }
    const auto use = [&](const texel::TransferCurve& curve, const char* name) {
        result.space.curve = curve;
        result.name += QString(", ") + name;
    };
    switch (transfer) {
    case 1:
    case 6:
    case 11:
    case 12:
    case 14:
    case 15: use(texel::TransferCurve::rec709(), "Rec. 709 curve"); break;
    case 4: use(gammaCurve(2.2), "gamma 2.2"); break;
    case 5: use(gammaCurve(2.8), "gamma 2.8"); break;
    case 7:
        use(texel::TransferCurve({1 / 0.45, 1 / 1.1115, 0.1115 / 1.1115, 0.25, 0.0913}), "240M curve");
        break;
    case 8: use(texel::TransferCurve::linear(), "linear"); break;
    case 17: use(gammaCurve(2.6), "gamma 2.6"); break;
    case 16:
    case 18:
        result.hdr = transfer == 16 ? HdrEncoding::Pq : HdrEncoding::Hlg;
        result.name += transfer == 16 ? ", PQ" : ", HLG";
        break;
    default: break;
    }
    return result;
}

std::optional<ColorDescription> describeNamedSpace(const QString& name) {
    static const QMap<QString, QString> older{{"linear", "lin_rec709"},    {"scene_linear", "lin_rec709"},
                                              {"lin_srgb", "lin_rec709"},  {"srgb", "srgb_rec709"},
                                              {"rec709", "rec709_rec709"}, {"acescg", "lin_ap1"},
                                              {"aces2065-1", "lin_ap0"}};
    static const QMap<QString, int> curves{{"lin", 8},    {"srgb", 13}, {"srgbe", 13},
                                           {"rec709", 1}, {"pq", 16},   {"hlg", 18}};
    constexpr Chromaticity acesWhite{0.32168, 0.33767};
    static const QMap<QString, Primaries> gamuts{
        {"rec709", srgbPrimaries},
        {"p3d65", std::ranges::find(codedPrimaries, 12, &NamedPrimaries::code)->primaries},
        {"rec2020", std::ranges::find(codedPrimaries, 9, &NamedPrimaries::code)->primaries},
        {"ciexyzd65", std::ranges::find(codedPrimaries, 10, &NamedPrimaries::code)->primaries},
        {"adobergb", {{0.64, 0.33}, {0.21, 0.71}, {0.15, 0.06}, d65}},
        {"ap0", {{0.7347, 0.2653}, {0, 1}, {0.0001, -0.077}, acesWhite}},
        {"ap1", {{0.713, 0.293}, {0.165, 0.830}, {0.128, 0.044}, acesWhite}}};
    const QString plain = name.section(':', -1).trimmed().toLower();
    const QStringList words = older.value(plain, plain).split('_');
    const QString& curve = words[0];
    const double gamma = curve.startsWith('g') ? curve.mid(1).toDouble() / 10 : 0;
    if (!gamuts.contains(words.value(1)) || !(curves.contains(curve) || (gamma >= 1 && gamma < 4)))
        return {};
    ColorDescription color = describeCodePoints(1, curves.value(curve));
    if (gamma > 0)
        color.space.curve = gammaCurve(gamma);
    color.space.toSrgb = sceneToSrgb(gamuts[words[1]]).value_or(texel::identityMatrix);
    color.name = name;
    return color;
}

std::optional<Matrix3> toSrgb(const Primaries& primaries) {
    try {
        const Matrix3 matrix =
            texel::product(texel::inverse(toXyz(srgbPrimaries, xyzOf(d65))), toXyz(primaries, xyzOf(d65)));
        texel::inverse(matrix);
        return withoutRounding(matrix);
    } catch (const texel::Error&) {
        return {};
    }
}

std::optional<Matrix3> sceneToSrgb(const Primaries& p) {
    const bool isXyz = p.red.x == 1 && p.green.y == 1 && p.blue.x == 0 && p.blue.y == 0 &&
                       std::abs(p.white.x - 1.0 / 3) + std::abs(p.white.y - 1.0 / 3) < 1e-3;
    return isXyz ? texel::inverse(toXyz(srgbPrimaries, xyzOf(d65))) : toSrgb(p);
}

std::optional<ColorDescription> describeGamma(std::optional<double> gamma,
                                              const std::optional<Primaries>& primaries) {
    const Matrix3 matrix =
        primaries ? toSrgb(*primaries).value_or(texel::identityMatrix) : texel::identityMatrix;
    if (gamma && !(*gamma > 0.05 && *gamma < 20))
        gamma.reset();
    if (matrix == texel::identityMatrix && std::abs(gamma.value_or(2.2) - 2.2) < 0.03)
        return {};
    QString name = matrix == texel::identityMatrix ? "sRGB primaries" : "Custom primaries";
    if (gamma)
        name += QString(", gamma %1").arg(*gamma, 0, 'g', 3);
    return ColorDescription{
        {gamma ? gammaCurve(*gamma) : texel::TransferCurve::srgb(), matrix}, HdrEncoding::None, name};
}

ColorDescription adobeRgb() {
    const Matrix3 matrix =
        toSrgb({{0.64, 0.33}, {0.21, 0.71}, {0.15, 0.06}, d65}).value_or(texel::identityMatrix);
    return {{gammaCurve(563.0 / 256), matrix}, HdrEncoding::None, "Adobe RGB (1998)"};
}

Primaries primariesOf(const Matrix3& toSrgb) {
    const Matrix3 matrix = texel::product(toXyz(srgbPrimaries, xyzOf(d65)), toSrgb);
    const auto of = [&](const Vector3& rgb) {
        const auto [x, y, z] = transformed(matrix, rgb);
        return Chromaticity{x / (x + y + z), y / (x + y + z)};
    };
    return {of({1, 0, 0}), of({0, 1, 0}), of({0, 0, 1}), of({1, 1, 1})};
}

const Matrix3& srgbToProfileXyz() {
    static const Matrix3 matrix = toXyz(srgbPrimaries, {0.9642, 1, 0.8249});
    return matrix;
}

Matrix3 withoutRounding(Matrix3 toSrgb) {
    // The sRGB profiles in circulation differ from each other by up to this much.
    constexpr double tolerance = 0.0015;
    const auto close = [](double a, double b) { return std::abs(a - b) < tolerance; };
    if (std::ranges::equal(toSrgb, texel::identityMatrix, close))
        return texel::identityMatrix;
    const Vector3 white = transformed(toSrgb, {1, 1, 1});
    if (std::ranges::equal(white, Vector3{1, 1, 1}, close))
        for (int i = 0; i < 9; ++i)
            toSrgb[i] /= white[i / 3];
    return toSrgb;
}

texel::TransferCurve gammaCurve(double gamma) {
    return texel::TransferCurve(texel::CurveParameters{.gamma = gamma});
}

double hdrToLinear(HdrEncoding encoding, double signal) {
    signal = std::max(signal, 0.0);
    if (encoding == HdrEncoding::Hlg)
        return signal <= 0.5 ? signal * signal / 3
                             : (std::exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
    const double power = std::pow(std::min(signal, 1.0), 32.0 / 2523);
    const double ratio = std::max(power - 107.0 / 128, 0.0) / (2413.0 / 128 - 2392.0 / 128 * power);
    return std::pow(ratio, 8192.0 / 1305) * 10000 / diffuseWhiteNits;
}

} // namespace texelview::io
