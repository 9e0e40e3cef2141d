#include "io/metadata/fields.h"

#include <QHash>
#include <QRegularExpression>

#include <algorithm>

namespace texelview::io {
namespace {

using enum FieldKind;

/// Programs differ in their capitals.
class Table {
public:
    Table(std::initializer_list<std::pair<Field, const char*>> rows) {
        for (const auto& [field, names] : rows)
            for (const QString& name : QString(names).toLower().split(' '))
                fields_[name] = field;
    }

    std::optional<Field> find(const QString& name) const {
        const auto found = fields_.find(name.toLower().remove(' '));
        return found == fields_.end() ? std::nullopt : std::optional(*found);
    }

private:
    QHash<QString, Field> fields_;
};

/// Never makes a field public: it only tells what an unknown one seems to be, so that a remark can name it.
Field guessedFrom(const QString& name) {
    const auto pattern = [](const char* words) {
        return QRegularExpression(words, QRegularExpression::CaseInsensitiveOption);
    };
    static const std::pair<FieldKind, QRegularExpression> guesses[]{
        {OfThisFile, pattern("thumb|preview|makernote|MotionPhoto|MicroVideo")},
        {Location, pattern("gps|latitude|longt?itude|altitude|location|city$|state$|country|coverage")},
        {Identifier, pattern("serial|unique|uuid|guid|identifier|(document|instance)id|ancestors")},
        {Owner, pattern("ownername")},
        {People, pattern("person|people")}};
    for (const auto& [kind, words] : guesses)
        if (name.contains(words))
            return {kind};
    return {};
}

} // namespace

Field exifField(const QString& name) {
    static const Table table{
        {{Public},
         "ImageDescription ImageTitle Make Model Software DateTime Artist Photographer ImageEditor Copyright "
         "Rating RatingPercent XPTitle XPComment XPAuthor XPSubject UserComment XResolution YResolution "
         "ResolutionUnit YCbCrPositioning ExifVersion FlashpixVersion ComponentsConfiguration "
         "DateTimeOriginal DateTimeDigitized OffsetTime OffsetTimeOriginal OffsetTimeDigitized SubsecTime "
         "SubsecTimeOriginal SubsecTimeDigitized ExposureTime FNumber ExposureProgram ISOSpeedRatings "
         "PhotographicSensitivity SensitivityType StandardOutputSensitivity RecommendedExposureIndex "
         "ISOSpeed "
         "ShutterSpeedValue ApertureValue BrightnessValue ExposureBiasValue MaxApertureValue SubjectDistance "
         "MeteringMode LightSource Flash FlashEnergy FocalLength ExposureIndex SensingMethod FileSource "
         "SceneType CFAPattern CustomRendered ExposureMode WhiteBalance DigitalZoomRatio "
         "FocalLengthIn35mmFilm SceneCaptureType GainControl Contrast Saturation Sharpness "
         "SubjectDistanceRange CompositeImage LensSpecification LensMake LensModel Lens LensInfo LensID "
         "Firmware CameraFirmware FlashCompensation ApproximateFocusDistance"},
        {{Public, Needs::ColorSpace},
         "ColorSpace InteroperabilityIndex InteroperabilityVersion WhitePoint PrimaryChromaticities Gamma "
         "TransferFunction"},
        {{Keyword}, "XPKeywords Keywords"},
        {{Public, Needs::Places}, "SubjectArea SubjectLocation"},
        {{Public, Needs::Scale}, "FocalPlaneXResolution FocalPlaneYResolution FocalPlaneResolutionUnit"},
        {{OfThisFile},
         "NewSubfileType ImageWidth ImageLength PixelXDimension PixelYDimension ExifImageWidth "
         "ExifImageLength RelatedImageWidth RelatedImageLength Orientation BitsPerSample Compression "
         "PhotometricInterpretation FillOrder SamplesPerPixel RowsPerStrip StripOffsets StripByteCounts "
         "PlanarConfiguration SubIFDs JPEGProc JPEGInterchangeFormat JPEGInterchangeFormatLength "
         "YCbCrCoefficients YCbCrSubSampling ReferenceBlackWhite CompressedBitsPerPixel XMLPacket IPTC/NAA "
         "ImageResources InterColorProfile Padding NativeDigest ExifOffset InteroperabilityOffset"}};
    return table.find(name).value_or(guessedFrom(name));
}

Field namedField(const QString& name) {
    static const Table table{
        // OpenEXR's
        {{Pixels}, "chromaticities"},
        {{Pixels, Needs::ColorSpace}, "whiteLuminance adoptedNeutral colorInteropID"},
        {{Public},
         "owner comments capDate utcOffset focus expTime aperture isoSpeed keyCode timeCode framesPerSecond "
         "captureRate xDensity wrapmodes view renderingTransform lookModTransform worldToCamera cameraMake "
         "cameraModel cameraFirmwareVersion nominalFocalLength pinholeFocalLength effectiveFocalLength tStop "
         "shutterAngle cameraCCTSetting cameraTintSetting"},
        {{Public, Needs::Framing}, "worldToNDC screenWindowCenter screenWindowWidth envmap"},
        // PNG's, ImageMagick's and Radiance's
        {{Public},
         "Title Author Description CreationTime Disclaimer Warning Source Comment date:create date:modify "
         "date:timestamp EXPOSURE COLORCORR PIXASPECT"},
        // GDAL's, and those of the formats that it translates
        {{Pixels},
         "units scale_factor add_offset long_name standard_name _FillValue wavelength wavelength_units fwhm "
         "CENTRAL_WAVELENGTH_UM FWHM_UM"},
        {{Pixels, Needs::Places},
         "STATISTICS_MINIMUM STATISTICS_MAXIMUM STATISTICS_MEAN STATISTICS_STDDEV STATISTICS_VALID_PERCENT "
         "STATISTICS_APPROXIMATE"},
        {{Georeferencing}, "AREA_OR_POINT"}};
    // The names of the objects that a matte's numbers stand for.
    static const QRegularExpression cryptomatte("^cryptomatte/[0-9a-f]{7}/(name|hash|conversion|manifest)$");
    static const QRegularExpression exifPrefix("^(exif[:_]|tiff:|TIFFTAG_)",
                                               QRegularExpression::CaseInsensitiveOption);
    if (name.contains(cryptomatte))
        return {Public};
    return table.find(name).value_or(exifField(QString(name).remove(exifPrefix)));
}

Field xmpField(const QString& space, const QString& name) {
    static const QStringList exifSpaces{"http://ns.adobe.com/exif/1.0/", "http://ns.adobe.com/exif/1.0/aux/",
                                        "http://cipa.jp/exif/1.0/", "http://ns.adobe.com/tiff/1.0/"};
    static const QHash<QString, Table> known{
        {"http://purl.org/dc/elements/1.1/",
         {{{Public}, "title description creator rights date publisher contributor language type"},
          {{Keyword}, "subject"},
          {{OfThisFile}, "format"}}},
        {"http://ns.adobe.com/xap/1.0/",
         {{{Public}, "CreateDate ModifyDate MetadataDate CreatorTool Rating Label"}}},
        {"http://ns.adobe.com/xap/1.0/rights/",
         {{{Public}, "Marked Owner UsageTerms WebStatement Certificate"}}},
        {"http://ns.adobe.com/photoshop/1.0/",
         {{{Public},
           "AuthorsPosition CaptionWriter Category Credit DateCreated Headline Instructions Source Urgency"},
          {{Public, Needs::ColorSpace}, "ICCProfile"},
          {{OfThisFile}, "ColorMode LegacyIPTCDigest"}}},
        {"http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/",
         {{{Public},
           "CreatorContactInfo AltTextAccessibility ExtDescrAccessibility IntellectualGenre Scene "
           "SubjectCode"}}},
        {"http://iptc.org/std/Iptc4xmpExt/2008-02-29/",
         {{{Public}, "DigitalSourceType"}, {{People, Needs::Places}, "ImageRegion"}}},
        {"http://ns.useplus.org/ldf/xmp/1.0/",
         {{{Public}, "Licensor CopyrightOwner ImageCreator DataMining"}}},
        {"http://creativecommons.org/ns#",
         {{{Public}, "license attributionName attributionURL morePermissions"}}},
        {"http://ns.google.com/photos/1.0/panorama/",
         {{{Public, Needs::Framing},
           "ProjectionType UsePanoramaViewer CroppedAreaImageWidthPixels CroppedAreaImageHeightPixels "
           "CroppedAreaLeftPixels CroppedAreaTopPixels FullPanoWidthPixels FullPanoHeightPixels "
           "PoseHeadingDegrees PosePitchDegrees PoseRollDegrees InitialViewHeadingDegrees "
           "InitialViewPitchDegrees InitialViewRollDegrees InitialHorizontalFOVDegrees"},
          {{Unknown, Needs::Places},
           "LargestValidInteriorRectLeft LargestValidInteriorRectTop LargestValidInteriorRectWidth "
           "LargestValidInteriorRectHeight"}}},
        {"http://www.dji.com/drone-dji/1.0/",
         {{{Unknown, Needs::Places},
           "CalibratedFocalLength CalibratedOpticalCenterX CalibratedOpticalCenterY DewarpData"}}}};
    static const std::pair<Field, QRegularExpression> wholeSpaces[]{
        {{People, Needs::Framing},
         QRegularExpression(R"(metadataworkinggroup\.com/schemas/regions|microsoft\.com/photo/1\.2|)"
                            R"(acdsee\.com/regions)")},
        {{Identifier}, QRegularExpression(R"(adobe\.com/xap/1\.0/mm/)")},
        // These point to what lies outside the packet, or hold pictures themselves.
        {{OfThisFile},
         QRegularExpression(R"(adobe\.com/(hdr-gain-map|xmp/note|xap/1\.0/g/img)|apple\.com/HDRGainMap|)"
                            R"(google\.com/photos/(1\.0/(container|depthmap|image|audio|focus)|dd)/)")}};
    if (exifSpaces.contains(space))
        return exifField(name);
    for (const auto& [field, spaces] : wholeSpaces)
        if (space.contains(spaces))
            return field;
    const auto table = known.find(space);
    return (table == known.end() ? std::nullopt : table->find(name)).value_or(guessedFrom(name));
}

Field xmpMember(const QString& name) {
    static const Table table{
        {{Public},
         "lang Fired Return Mode Function RedEyeMode Columns Rows Values CiAdrExtadr CiAdrCity CiAdrRegion "
         "CiAdrPcode CiAdrCtry CiTelWork CiEmailWork CiUrlWork LicensorName LicensorURL LicensorEmail "
         "CopyrightOwnerName ImageCreatorName"}};
    return table.find(name).value_or(guessedFrom(name));
}

Field iptcField(int record, int number) {
    constexpr int envelope = 1, application = 2, characterSet = 90, uniqueName = 100, keywords = 25;
    // The title, status and category; dates and the program; author and rights; the caption and language.
    constexpr std::array open{0,  5,  7,  10, 12,  15,  20,  40,  55,  60,  62,  63,
                              65, 70, 80, 85, 105, 110, 115, 116, 118, 120, 122, 135};
    constexpr std::array places{26, 27, 90, 92, 95, 100, 101};
    constexpr std::array identifiers{103, 184, 185, 186, 187, 188};
    // The caption as a picture, the orientation, and the preview.
    constexpr std::array ofThisFile{125, 131, 200, 201, 202};
    const auto isAmong = [&](const auto& numbers) { return std::ranges::count(numbers, number) > 0; };
    if (record == envelope)
        return {number == 0 || number == characterSet ? Public : number == uniqueName ? Identifier : Unknown};
    if (record != application || isAmong(ofThisFile))
        return {OfThisFile};
    if (number == keywords)
        return {Keyword};
    return {isAmong(open)          ? Public
            : isAmong(places)      ? Location
            : isAmong(identifiers) ? Identifier
                                   : Unknown};
}

} // namespace texelview::io
