// Straight from the DCMTK that OpenImageIO is built on. OpenImageIO 2.4 asks that for a picture to display,
// which shifts signed values, and scrambles those of a CT.
#include "module/dicom.h"
#include <filesystem>

#include <dcmtk/dcmdata/dccodec.h>
#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcfilefo.h>
#include <dcmtk/dcmdata/dcrledrg.h>
#include <dcmtk/dcmdata/dcxfer.h>
#include <dcmtk/dcmimage/diregist.h>
#include <dcmtk/dcmimgle/dcmimage.h>
#include <dcmtk/dcmjpeg/djdecode.h>
#include <dcmtk/dcmjpls/djdecode.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

namespace texelview::module {
int numberIn(DcmDataset& data, const DcmTagKey& tag) {
    Uint16 number = 0;
    data.findAndGetUint16(tag, number);
    return number;
}

std::string textIn(DcmDataset& data, const DcmTagKey& tag) {
    OFString text;
    data.findAndGetOFStringArray(tag, text);
    return {text.c_str(), text.size()};
}

namespace {

/// The attributes of one frame, which may stand in its own group, in the shared one, or at the top.
class FrameAttributes {
public:
    FrameAttributes(DcmDataset& data, int frame) : data_(data) {
        data.findAndGetSequenceItem(DCM_PerFrameFunctionalGroupsSequence, groups_[0], frame);
        data.findAndGetSequenceItem(DCM_SharedFunctionalGroupsSequence, groups_[1]);
    }

    /// `sequence` is where a group keeps it.
    double number(const DcmTagKey& sequence, const DcmTagKey& tag, double usual = 0, int place = 0) const {
        Float64 value = 0;
        for (DcmItem* group : {groups_[0], groups_[1], static_cast<DcmItem*>(&data_)})
            if (DcmItem* item = nullptr; group && group->findAndGetSequenceItem(sequence, item).good() &&
                                         item->findAndGetFloat64(tag, value, place).good())
                return value;
        return data_.findAndGetFloat64(tag, value, place).good() ? value : usual;
    }

    /// What a stored value is multiplied by, and what is then added.
    std::pair<double, double> rescaling() const {
        const std::pair plain(1.0, 0.0);
        const std::pair modality(number(DCM_PixelValueTransformationSequence, DCM_RescaleSlope, 1) *
                                     number(DCM_PixelValueTransformationSequence, DCM_DoseGridScaling, 1),
                                 number(DCM_PixelValueTransformationSequence, DCM_RescaleIntercept));
        const std::pair realWorld(number(DCM_RealWorldValueMappingSequence, DCM_RealWorldValueSlope, 1),
                                  number(DCM_RealWorldValueMappingSequence, DCM_RealWorldValueIntercept));
        const std::pair chosen = modality != plain ? modality : realWorld;
        return chosen.first != 0 ? chosen : plain;
    }

private:
    DcmDataset& data_;
    std::array<DcmItem*, 2> groups_{};
};

template <typename Sample>
void copyRescaled(const void* from, std::size_t count, std::pair<double, double> rescaling,
                  const GreyType& type, void* pixels) {
    auto* out = static_cast<char*>(pixels);
    const bool isFloat = type.name.starts_with("float");
    for (std::size_t i = 0; i < count; ++i, out += type.bytes) {
        const double value = double(static_cast<const Sample*>(from)[i]) * rescaling.first + rescaling.second;
        const auto single = float(value);
        const auto whole = isFloat ? 0 : std::int64_t(value);
        std::memcpy(out,
                    !isFloat          ? static_cast<const void*>(&whole)
                    : type.bytes == 4 ? static_cast<const void*>(&single)
                                      : &value,
                    type.bytes);
    }
}

/// DCMTK holds grey values in the narrowest type that has room for them.
auto copierFor(const DiPixel& from) {
    switch (from.getRepresentation()) {
    case EPR_Uint8: return copyRescaled<Uint8>;
    case EPR_Sint8: return copyRescaled<Sint8>;
    case EPR_Uint16: return copyRescaled<Uint16>;
    case EPR_Sint16: return copyRescaled<Sint16>;
    case EPR_Uint32: return copyRescaled<Uint32>;
    case EPR_Sint32: break;
    }
    return copyRescaled<Sint32>;
}

void copyFloats(DcmDataset& data, int frame, std::size_t count, const GreyType& type, void* pixels) {
    DcmElement* element = nullptr;
    data.findAndGetElement(type.bytes == 4 ? DCM_FloatPixelData : DCM_DoubleFloatPixelData, element);
    const std::size_t bytes = count * type.bytes;
    if ((frame + 1) * bytes > element->getLength() ||
        element->getPartialValue(pixels, Uint32(frame * bytes), Uint32(bytes)).bad())
        fail("damage", "it is cut short");
    (type.bytes == 4 ? copyRescaled<float> : copyRescaled<double>)(pixels, count,
                                                                   FrameAttributes(data, frame).rescaling(),
                                                                   type, pixels);
}

void describeShowing(DcmDataset& data, const FrameAttributes& own) {
    say("level", own.number(DCM_FrameVOILUTSequence, DCM_WindowCenter));
    say("window", own.number(DCM_FrameVOILUTSequence, DCM_WindowWidth));
    if (textIn(data, DCM_PhotometricInterpretation) == "MONOCHROME1")
        say("inverted");
    const auto spacing = [&](int place) {
        return own.number(DCM_PixelMeasuresSequence, DCM_PixelSpacing,
                          own.number(DCM_FramePixelDataPropertiesSequence, DCM_ImagerPixelSpacing, 0, place),
                          place);
    };
    say("down", spacing(0));
    say("across", spacing(1));
    say("apart", own.number(DCM_PixelMeasuresSequence, DCM_SpacingBetweenSlices,
                            own.number(DCM_PixelMeasuresSequence, DCM_SliceThickness)));
    say("milliseconds", own.number(DCM_FrameContentSequence, DCM_FrameTime));
    Sint32 height = 0, width = 0;
    data.findAndGetSint32(DCM_PixelAspectRatio, height, 0);
    data.findAndGetSint32(DCM_PixelAspectRatio, width, 1);
    say("aspect", spacing(0) > 0 ? spacing(1) / spacing(0) : height > 0 ? double(width) / height : 1);
}

} // namespace

GreyType greyTypeOf(DcmDataset& data, int frames) {
    if (data.tagExists(DCM_FloatPixelData) || data.tagExists(DCM_DoubleFloatPixelData))
        return data.tagExists(DCM_FloatPixelData) ? GreyType{"float32", 4} : GreyType{"float64", 8};
    if (data.tagExistsWithValue(DCM_ModalityLUTSequence))
        return {"uint16", 2};
    const int allocated = numberIn(data, DCM_BitsAllocated);
    const int bytes = allocated <= 8 ? 1 : allocated <= 16 ? 2 : 4;
    const int bits = std::clamp(numberIn(data, DCM_BitsStored), 1, 32);
    const bool isSigned = numberIn(data, DCM_PixelRepresentation) == 1;
    const double least = isSigned ? -std::exp2(bits - 1) : 0;
    bool isScaled = false;
    bool fitsShorts = true;
    // Beyond the groups that it has, all frames are alike.
    DcmSequenceOfItems* groups = nullptr;
    data.findAndGetSequence(DCM_PerFrameFunctionalGroupsSequence, groups);
    for (int frame = 0; frame < std::min(frames, groups ? int(groups->card()) + 1 : 1); ++frame) {
        const auto [slope, intercept] = FrameAttributes(data, frame).rescaling();
        isScaled |= slope != 1 || intercept != 0;
        for (const double end : {least, least + std::exp2(bits) - 1})
            fitsShorts &= slope == std::round(slope) && intercept == std::round(intercept) &&
                          std::abs(end * slope + intercept + 0.5) < 32768;
    }
    if (!isScaled)
        return {(isSigned ? "int" : "uint") + std::to_string(8 * bytes), bytes, bits};
    return fitsShorts ? GreyType{"int16", 2} : bytes <= 2 ? GreyType{"float32", 4} : GreyType{"float64", 8};
}

Pixels describeFrame(DcmFileFormat& file, int frame, const GreyType& grey) {
    DcmDataset& data = *file.getDataset();
    const bool isGrey = textIn(data, DCM_PhotometricInterpretation).starts_with("MONOCHROME");
    const int colorBits = numberIn(data, DCM_BitsAllocated) <= 8 ? 8 : 16;
    const std::size_t count = std::size_t(numberIn(data, DCM_Columns)) * numberIn(data, DCM_Rows);
    say("width", numberIn(data, DCM_Columns));
    say("height", numberIn(data, DCM_Rows));
    say("channels", isGrey ? 1 : 3);
    say("alpha", -1);
    say("type", isGrey ? grey.name : "uint" + std::to_string(colorBits));
    if (isGrey) {
        say("data");
        say("bits", grey.bits);
    }
    describeShowing(data, {data, frame});
    say("header");
    // Nothing that names the patient.
    for (const DcmTagKey& tag :
         {DCM_Modality, DCM_Manufacturer, DCM_SeriesDescription, DCM_PixelSpacing, DCM_SliceThickness,
          DCM_BitsStored, DCM_RescaleSlope, DCM_RescaleIntercept, DCM_WindowCenter, DCM_WindowWidth})
        say("field", std::string(DcmTag(tag).getTagName()) + '\t' + textIn(data, tag));

    const auto read = [=, &file, &data, syntax = data.getOriginalXfer()](void* pixels) {
        if (!data.tagExists(DCM_PixelData))
            return copyFloats(data, frame, count, grey, pixels);
        // DCMTK applies a table as it is, but would round after a slope.
        const bool hasTable = data.tagExistsWithValue(DCM_ModalityLUTSequence);
        DicomImage image(&file, syntax,
                         (hasTable ? 0 : CIF_IgnoreModalityTransformation) | CIF_UsePartialAccessToPixelData,
                         frame, 1);
        if (image.getStatus() == EIS_MemoryFailure)
            throw std::bad_alloc();
        if (image.getStatus() == EIS_NotSupportedValue)
            fail("unsupported", "this kind of DICOM pixels");
        if (image.getStatus() != EIS_Normal)
            fail("damage", DicomImage::getString(image.getStatus()));
        const DiPixel& values = *image.getInterData();
        if (values.getInputCount() < count)
            fail("damage", "it is cut short");
        if (isGrey)
            copierFor(values)(values.getData(), count,
                              hasTable ? std::pair(1.0, 0.0) : FrameAttributes(data, frame).rescaling(), grey,
                              pixels);
        else if (image.getOutputData(pixels, count * 3 * colorBits / 8, colorBits) == 0)
            fail("damage", "its colours cannot be decoded");
    };
    return {count * (isGrey ? grey.bytes : 3 * colorBits / 8), read};
}

int loadDicom(DcmFileFormat& file, const std::string& path) {
    if (const OFCondition loaded = file.loadFile(path.c_str()); loaded.bad())
        fail("damage", loaded == EC_StreamNotifyClient || loaded == EC_InvalidStream ? "it is cut short"
                                                                                     : loaded.text());
    DcmDataset& data = *file.getDataset();
    if (!data.tagExists(DCM_PixelData) && !data.tagExists(DCM_FloatPixelData) &&
        !data.tagExists(DCM_DoubleFloatPixelData))
        fail("unsupported", "DICOM without pixels");
    const DcmXfer syntax(data.getOriginalXfer());
    if (syntax.isEncapsulated() && !DcmCodecList::canChangeCoding(syntax.getXfer(), EXS_LittleEndianExplicit))
        fail("unsupported", std::string("DICOM in ") + syntax.getXferName());
    return std::max(int(std::strtol(textIn(data, DCM_NumberOfFrames).c_str(), nullptr, 10)), 1);
}

void serveDicom() {
    DJDecoderRegistration::registerCodecs();
    DJLSDecoderRegistration::registerCodecs();
    DcmRLEDecoderRegistration::registerCodecs();
    if (std::filesystem::is_directory(inputPath))
        serveDicomSeries();
    DcmFileFormat file;
    const int frames = loadDicom(file, inputPath);
    const GreyType grey = greyTypeOf(*file.getDataset(), frames);
    serve(frames, [&](int frame) { return describeFrame(file, frame, grey); });
}

} // namespace texelview::module
