#include "io/color/icc_profile.h"

#include "io/files/input_file.h"
#include "io/support/failure.h"
#include "io/support/owned.h"

#include <QtEndian>

#include <lcms2.h>

#include <algorithm>
#include <cmath>

namespace texelview::io {
namespace {

using texel::TransferCurve;
using Profile = Owned<void, cmsCloseProfile>;
using ToneCurve = Owned<cmsToneCurve, cmsFreeToneCurve>;

constexpr int tableSize = 4096;
constexpr std::array curveTags{cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag};
constexpr std::array primaryTags{cmsSigRedColorantTag, cmsSigGreenColorantTag, cmsSigBlueColorantTag};

Profile openProfile(const QByteArray& bytes) {
    return Profile(cmsOpenProfileFromMem(bytes.constData(), cmsUInt32Number(bytes.size())));
}

/// Zeros where the tag is missing or shorter.
std::array<std::uint8_t, 40> startOfTag(cmsHPROFILE profile, cmsTagSignature tag) {
    std::vector<std::uint8_t> bytes(cmsReadRawTag(profile, tag, nullptr, 0));
    if (!bytes.empty())
        cmsReadRawTag(profile, tag, bytes.data(), cmsUInt32Number(bytes.size()));
    std::array<std::uint8_t, 40> start{};
    std::copy_n(bytes.begin(), std::min(bytes.size(), start.size()), start.begin());
    return start;
}

/// Read from the tag's bytes, as Little CMS has no accessor that is the same in all its versions.
std::optional<TransferCurve> statedFormula(cmsHPROFILE profile, cmsTagSignature tag) {
    const auto bytes = startOfTag(profile, tag);
    const auto number = [&](int index) { return qFromBigEndian<qint32>(&bytes[12 + 4 * index]) / 65536.0; };
    const auto type = qFromBigEndian<quint32>(bytes.data());
    if (type == cmsSigCurveType && qFromBigEndian<quint32>(&bytes[8]) == 1 && bytes[12] > 0)
        return gammaCurve(qFromBigEndian<quint16>(&bytes[12]) / 256.0);
    if (type != cmsSigParametricCurveType || number(0) <= 0)
        return {};
    if (bytes[9] == 0)
        return gammaCurve(number(0));
    if (bytes[9] >= 3 && number(1) > 0 && number(3) > 0 && number(1) * number(4) + number(2) >= 0)
        return TransferCurve({number(0), number(1), number(2), number(3), number(4)});
    return {};
}

TransferCurve lightnessCurve() {
    return TransferCurve({3, 1 / 1.16, 0.16 / 1.16, 2700.0 / 24389, 0.08});
}

std::vector<float> sampleCurve(cmsHPROFILE profile, cmsTagSignature tag) {
    const auto* curve = static_cast<const cmsToneCurve*>(cmsReadTag(profile, tag));
    if (!curve)
        throw texel::Error("a curve is missing");
    const bool givesLightness = tag == cmsSigGrayTRCTag && cmsGetPCS(profile) == cmsSigLabData;
    std::vector<float> table(tableSize);
    float highest = 0;
    for (int i = 0; i < tableSize; ++i) {
        const float value = cmsEvalToneCurveFloat(curve, float(i) / (tableSize - 1));
        highest = std::max(highest, givesLightness ? float(lightnessCurve().toLinear(value)) : value);
        table[i] = highest;
    }
    if (!(table.back() > table.front() && std::isfinite(table.back())))
        throw texel::Error("a curve does not rise");
    return table;
}

TransferCurve readCurve(cmsHPROFILE profile, const std::array<cmsTagSignature, 3>& tags) {
    const auto stated = statedFormula(profile, tags[0]);
    TransferCurve::Tables tables;
    std::ranges::transform(tags, tables.begin(), [&](auto tag) { return sampleCurve(profile, tag); });
    const auto everywhere = [&](auto holds) {
        for (int i = 0; i < tableSize; i += 5)
            for (const auto& table : tables)
                if (!holds(double(i) / (tableSize - 1), table[i]))
                    return false;
        return true;
    };
    // Compact sRGB profiles draw the curve with a few dozen points, and miss it by a fraction of a level.
    auto srgb = TransferCurve::srgb();
    if (everywhere([&](double encoded, double linear) {
            return std::abs(srgb.toEncoded(linear) - encoded) < 0.4 / 255;
        }))
        return srgb;

    std::vector candidates{TransferCurve::linear(), texel::TransferCurve::rec709(), lightnessCurve(),
                           TransferCurve({1.8, 1, 0, 1.0 / 16, 1.0 / 32})};
    if (stated)
        candidates.insert(candidates.begin() + 1, *stated);
    constexpr int middle = tableSize / 2;
    candidates.push_back(
        gammaCurve(std::log(tables[0][middle]) / std::log(double(middle) / (tableSize - 1))));
    for (const auto& formula : candidates)
        if (everywhere([&](double encoded, double linear) {
                return std::abs(formula.toLinear(encoded) - linear) < 3.0 / 65535;
            }))
            return formula;
    return TransferCurve(std::move(tables));
}

texel::Matrix3 readPrimaries(cmsHPROFILE profile) {
    texel::Matrix3 toXyz{};
    for (int channel = 0; channel < 3; ++channel) {
        const auto* xyz = static_cast<const cmsCIEXYZ*>(cmsReadTag(profile, primaryTags[channel]));
        if (!xyz)
            throw texel::Error("a primary is missing");
        toXyz[channel] = xyz->X;
        toXyz[3 + channel] = xyz->Y;
        toXyz[6 + channel] = xyz->Z;
    }
    // Throws for primaries that span no space.
    texel::inverse(toXyz);
    return withoutRounding(texel::product(texel::inverse(srgbToProfileXyz()), toXyz));
}

std::optional<texel::ColorSpace> readSpace(cmsHPROFILE profile, ColorModel model) {
    if (!cmsIsMatrixShaper(profile))
        return {};
    try {
        if (model == ColorModel::Gray)
            return texel::ColorSpace{
                readCurve(profile, {cmsSigGrayTRCTag, cmsSigGrayTRCTag, cmsSigGrayTRCTag})};
        return texel::ColorSpace{readCurve(profile, curveTags), readPrimaries(profile)};
    } catch (const texel::Error&) {
        return {};
    }
}

QString nameOf(cmsHPROFILE profile) {
    std::array<wchar_t, 256> text{};
    cmsGetProfileInfo(profile, cmsInfoDescription, "en", "US", text.data(), sizeof text - sizeof(wchar_t));
    const QString name = QString::fromWCharArray(text.data()).simplified();
    return name.isEmpty() ? "Unnamed profile" : name;
}

ToneCurve makeCurve(const TransferCurve& curve, int channel) {
    if (!curve.tables()) {
        const auto& p = curve.parameters();
        const std::array numbers{p.gamma, p.scale, p.offset, p.slope, p.knee};
        return ToneCurve(allocated(
            cmsBuildParametricToneCurve(nullptr, curve == gammaCurve(p.gamma) ? 1 : 4, numbers.data())));
    }
    std::vector<cmsUInt16Number> table(tableSize);
    for (int i = 0; i < tableSize; ++i)
        table[i] =
            std::lround(65535 * std::clamp(curve.toLinear(double(i) / (tableSize - 1), channel), 0.0, 1.0));
    return ToneCurve(allocated(cmsBuildTabulatedToneCurve16(nullptr, tableSize, table.data())));
}

QByteArray serialized(const Profile& profile, bool isWhole) {
    cmsUInt32Number size = 0;
    isWhole = isWhole && cmsSaveProfileToMem(profile.get(), nullptr, &size);
    QByteArray bytes(size, 0);
    if (!isWhole || !cmsSaveProfileToMem(profile.get(), bytes.data(), &size))
        throw texel::Error("cannot make a colour profile");
    // A fixed date of creation, so that the same image always gives the same file.
    return bytes.replace(24, 12, QByteArray::fromHex("07d000010001000000000000"));
}

QByteArray nameOf(const texel::ColorSpace& space) {
    const auto hasPrimariesOf = [&](const ColorDescription& known) {
        return withoutRounding(texel::conversion(space, known.space)) == texel::identityMatrix;
    };
    for (const ColorDescription& known : {adobeRgb(), describeCodePoints(9, 14)})
        if (hasPrimariesOf(known) && space.curve == known.space.curve)
            return known.name.toLatin1();
    QByteArray name = "RGB";
    for (const int code : {1, 9, 12})
        if (const auto known = describeCodePoints(code, 13); hasPrimariesOf(known))
            name = known.name.toLatin1();
    return space.curve == TransferCurve::srgb()     ? name
           : space.curve == TransferCurve::linear() ? "Linear " + name
                                                    : name + " with its own curve";
}

} // namespace

std::optional<IccProfile> parseProfile(const QByteArray& bytes) {
    const Profile owner = bytes.isEmpty() ? nullptr : openProfile(bytes);
    cmsHPROFILE profile = owner.get();
    if (!profile)
        return {};
    IccProfile result;
    switch (cmsGetColorSpace(profile)) {
    case cmsSigGrayData: result.model = ColorModel::Gray; break;
    case cmsSigRgbData: result.model = ColorModel::Rgb; break;
    case cmsSigCmykData: result.model = ColorModel::Cmyk; break;
    default: return {};
    }
    // An HDR profile's tables are a tone-mapped stand-in; its code points say what the pixels mean.
    const auto codePoints = startOfTag(profile, cmsTagSignature(qFromBigEndian<quint32>("cicp")));
    if (const auto coded = describeCodePoints(codePoints[8], codePoints[9]); coded.hdr != HdrEncoding::None) {
        result.description = coded;
        result.hasMatrix = true;
    } else {
        const auto space = readSpace(profile, result.model);
        result.description.space = space.value_or(texel::ColorSpace{});
        result.hasMatrix = space.has_value();
        result.hasTables = cmsReadTag(profile, cmsIsTag(profile, cmsSigAToB1Tag) ? cmsSigAToB1Tag
                                                                                 : cmsSigAToB0Tag) != nullptr;
    }
    result.description.name = nameOf(profile);
    return result.hasMatrix || result.hasTables ? std::optional(result) : std::nullopt;
}

QByteArray makeProfile(const texel::ColorSpace& space) {
    const Profile profile(allocated(cmsCreate_sRGBProfile()));
    const auto toXyz = texel::product(srgbToProfileXyz(), space.toSrgb);
    const Owned<cmsMLU, cmsMLUfree> name(allocated(cmsMLUalloc(nullptr, 1)));
    bool good = cmsMLUsetASCII(name.get(), "en", "US", nameOf(space).constData()) &&
                cmsWriteTag(profile.get(), cmsSigProfileDescriptionTag, name.get()) &&
                cmsWriteTag(profile.get(), cmsSigChromaticityTag, nullptr);
    for (int channel = 0; channel < 3; ++channel) {
        const cmsCIEXYZ primary{toXyz[channel], toXyz[3 + channel], toXyz[6 + channel]};
        good = good && cmsWriteTag(profile.get(), primaryTags[channel], &primary) &&
               cmsWriteTag(profile.get(), curveTags[channel], makeCurve(space.curve, channel).get());
    }
    return serialized(profile, good);
}

QByteArray makeGreyProfile(const TransferCurve& curve) {
    return serialized(Profile(allocated(cmsCreateGrayProfile(cmsD50_xyY(), makeCurve(curve, 1).get()))),
                      true);
}

PixelTransform transformToSrgb(const QByteArray& profile, ColorModel model, texel::Depth depth) {
    const bool isFloat = depth == texel::Depth::F32;
    const cmsUInt32Number sample = FLOAT_SH(isFloat) | BYTES_SH(texel::bytesPerPixel(depth) / 4);
    const cmsUInt32Number rgb = COLORSPACE_SH(PT_RGB) | CHANNELS_SH(3) | EXTRA_SH(1) | sample;
    const cmsUInt32Number input = model == ColorModel::Rgb ? rgb
                                  : model == ColorModel::Cmyk
                                      ? COLORSPACE_SH(PT_CMYK) | CHANNELS_SH(4) | sample
                                      : COLORSPACE_SH(PT_GRAY) | CHANNELS_SH(1) | EXTRA_SH(3) | sample;
    const Profile from = openProfile(profile);
    const Profile to = openProfile(makeProfile({isFloat ? TransferCurve::linear() : TransferCurve::srgb()}));
    // Resampling an RGB profile into one table is off by many levels near the edge of the gamut.
    const cmsUInt32Number flags = model == ColorModel::Cmyk ? cmsFLAGS_HIGHRESPRECALC : cmsFLAGS_NOOPTIMIZE;
    cmsHTRANSFORM transform = cmsCreateTransform(from.get(), input, to.get(), rgb,
                                                 INTENT_RELATIVE_COLORIMETRIC, flags | cmsFLAGS_NOCACHE);
    if (!transform)
        throw Damaged("its colour profile is broken");
    return [owner = std::shared_ptr<void>(transform, cmsDeleteTransform)](void* pixels, int count) {
        cmsDoTransform(owner.get(), pixels, pixels, count);
    };
}

texel::ColorSpace readMatrixProfile(const Path& path) {
    return namingFile(path, [&] {
        const auto profile = parseProfile(readSmallFile(path));
        if (!profile)
            throw texel::Error("not an ICC profile");
        if (profile->model != ColorModel::Rgb || !profile->hasMatrix ||
            profile->description.hdr != HdrEncoding::None)
            throw texel::Error("it must be an RGB matrix profile, with primaries and curves");
        return profile->description.space;
    });
}

} // namespace texelview::io
