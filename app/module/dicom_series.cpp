#include "module/dicom.h"
#include <span>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <optional>
#include <vector>

namespace texelview::module {

namespace {

struct Slice {
    std::string path;
    /// What all slices of a stack have in common.
    std::string kind;
    /// In millimetres along the normal of its plane.
    std::optional<double> position;
    long number;
    GreyType grey;
};

bool holdsDicom(const std::filesystem::directory_entry& entry) {
    const std::string name = entry.path().filename();
    std::string start(132, 0);
    return entry.is_regular_file() && !name.starts_with('.') && name != "DICOMDIR" &&
           std::ifstream(entry.path()).read(start.data(), std::ssize(start)) && start.ends_with("DICM");
}

Slice sliceIn(const std::string& path) {
    DcmFileFormat file;
    if (loadDicom(file, path) > 1)
        fail("unsupported", "a folder of DICOM files that are stacks themselves");
    DcmDataset& data = *file.getDataset();
    Slice slice{path,
                textIn(data, DCM_SeriesInstanceUID),
                {},
                std::strtol(textIn(data, DCM_InstanceNumber).c_str(), nullptr, 10),
                greyTypeOf(data, 1)};
    for (const DcmTagKey& tag : {DCM_Rows, DCM_Columns, DCM_PhotometricInterpretation})
        slice.kind += ' ' + textIn(data, tag);

    std::array<Float64, 6> plane{1, 0, 0, 0, 1, 0};
    for (int i = 0; i < 6 && data.tagExistsWithValue(DCM_ImageOrientationPatient); ++i)
        data.findAndGetFloat64(DCM_ImageOrientationPatient, plane[i], i);
    for (int i = 0; i < 3; ++i) {
        const double normal =
            plane[(i + 1) % 3] * plane[3 + (i + 2) % 3] - plane[(i + 2) % 3] * plane[3 + (i + 1) % 3];
        slice.kind += ' ' + std::to_string(std::lround(normal * 20));
        if (Float64 corner = 0; data.findAndGetFloat64(DCM_ImagePositionPatient, corner, i).good() &&
                                std::isfinite(corner * normal))
            slice.position = slice.position.value_or(0) + corner * normal;
    }
    if (Float64 location = 0; !slice.position && data.findAndGetFloat64(DCM_SliceLocation, location).good() &&
                              std::isfinite(location))
        slice.position = location;
    return slice;
}

/// Each slice may have a scale of its own.
GreyType typeOfAll(const std::vector<Slice>& slices) {
    GreyType all = slices[0].grey;
    for (const Slice& slice : slices) {
        if (slice.grey.name != all.name)
            all = std::max(all.bytes, slice.grey.bytes) <= 2 ||
                          (slice.grey.bytes <= 2 && all.name == "float32") ||
                          (all.bytes <= 2 && slice.grey.name == "float32")
                      ? GreyType{"float32", 4}
                      : GreyType{"float64", 8};
        all.bits = all.bits == slice.grey.bits ? all.bits : 0;
    }
    return all;
}

/// Sorts them by position. Where every position comes several times, they are so many volumes, one after the
/// other. Gives that count.
int putInOrder(std::vector<Slice>& slices) {
    const auto placeOf = [](const Slice& slice) { return std::round(slice.position.value_or(0) * 1000); };
    std::ranges::sort(
        slices, {}, [&](const Slice& slice) { return std::tuple(placeOf(slice), slice.number, slice.path); });
    const auto times = std::size_t(std::ranges::count(slices, placeOf(slices[0]), placeOf));
    std::vector<Slice> volumes(slices.size());
    for (std::size_t i = 0; i < slices.size(); ++i) {
        if (!slices[i].position || slices.size() % times != 0 ||
            (i > 0 && (placeOf(slices[i]) == placeOf(slices[i - 1])) == (i % times == 0)))
            return 1;
        volumes[i % times * (slices.size() / times) + i / times] = slices[i];
    }
    slices = volumes;
    return int(times);
}

/// 0 unless they are evenly spaced.
double spacingOf(std::span<const Slice> volume) {
    const auto at = [&](std::size_t i) { return volume[i].position.value_or(0); };
    const double spacing = (at(volume.size() - 1) - at(0)) / double(volume.size() - 1);
    for (std::size_t i = 1; i < volume.size(); ++i)
        if (std::abs(at(i) - at(i - 1) - spacing) > spacing / 20)
            return 0;
    return spacing;
}

} // namespace

void serveDicomSeries() {
    std::vector<Slice> slices;
    for (const auto& entry : std::filesystem::directory_iterator(inputPath)) {
        if (!holdsDicom(entry))
            continue;
        slices.push_back(sliceIn(entry.path()));
        if (slices.back().kind != slices[0].kind)
            fail("unsupported", "a folder of several DICOM series");
    }
    if (slices.empty())
        fail("unsupported", "a folder without DICOM files");
    const GreyType grey = typeOfAll(slices);
    const int times = putInOrder(slices);
    const auto volume = std::span(slices).first(slices.size() / times);
    const bool hasPositions = volume.size() > 1 && volume[0].position;
    const double spacing = hasPositions ? spacingOf(volume) : 0;

    DcmFileFormat file;
    serve(int(slices.size()), [&](int frame) {
        loadDicom(file, slices[frame].path);
        Pixels pixels = describeFrame(file, 0, grey);
        say("times", times);
        say("milliseconds", 0);
        if (hasPositions)
            say("apart", spacing);
        if (hasPositions && spacing == 0)
            say("unread", "uneven");
        return pixels;
    });
}

} // namespace texelview::module
