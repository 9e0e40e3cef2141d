// Ours, as TurboJPEG's transform refuses unusual sampling, and files without an end marker.
#include "io/codecs/jpeg/jpeg_turning.h"

#include "io/codecs/input_color.h"
#include "io/codecs/jpeg/jpeg_compressor.h"
#include "io/codecs/jpeg/jpeg_decompressor.h"
#include "io/codecs/jpeg/jpeg_segments.h"
#include "io/color/output_color.h"
#include "io/metadata/output_metadata.h"

namespace texelview::io {
namespace {

/// A block that the picture does not fill must stay at the right or the bottom.
bool blocksAllow(const jpeg_decompress_struct& info, Turn turn) {
    const bool isGrey = info.num_components == 1;
    const bool fillsAcross = info.image_width % (DCTSIZE * (isGrey ? 1 : info.max_h_samp_factor)) == 0;
    const bool fillsDown = info.image_height % (DCTSIZE * (isGrey ? 1 : info.max_v_samp_factor)) == 0;
    return (!turn.flipsAcross || (turn.transposes ? fillsDown : fillsAcross)) &&
           (!turn.flipsDown || (turn.transposes ? fillsAcross : fillsDown));
}

/// Where each coefficient of a turned block comes from. A mirror changes the sign of the odd frequencies.
class BlockTurn {
public:
    explicit BlockTurn(Turn turn) {
        for (int i = 0; i < DCTSIZE2; ++i) {
            const int u = i % DCTSIZE, v = i / DCTSIZE;
            places_[i] = turn.transposes ? u * DCTSIZE + v : i;
            signs_[i] = (turn.flipsAcross && u % 2 == 1) != (turn.flipsDown && v % 2 == 1) ? -1 : 1;
        }
    }

    void operator()(const JBLOCK from, JBLOCK to) const {
        for (int i = 0; i < DCTSIZE2; ++i)
            to[i] = JCOEF(from[places_[i]] * signs_[i]);
    }

private:
    std::array<int, DCTSIZE2> places_{};
    std::array<int, DCTSIZE2> signs_{};
};

/// One component's blocks, in memory that the decompressor owns.
jvirt_barray_ptr turnedBlocks(Decompressor& jpeg, const jpeg_component_info& component,
                              jvirt_barray_ptr stored, Turn turn) {
    auto* common = reinterpret_cast<j_common_ptr>(&jpeg.info);
    jpeg_memory_mgr& memory = *jpeg.info.mem;
    const unsigned width = turn.transposes ? component.height_in_blocks : component.width_in_blocks;
    const unsigned height = turn.transposes ? component.width_in_blocks : component.height_in_blocks;
    std::vector<JBLOCKROW> rows(component.height_in_blocks);
    const BlockTurn turnBlock(turn);
    jvirt_barray_ptr turned = nullptr;
    jpeg.errors.guard([&] {
        // The compressor reads whole groups of blocks, also past the picture.
        turned = memory.request_virt_barray(common, JPOOL_IMAGE, TRUE, width + MAX_SAMP_FACTOR,
                                            height + MAX_SAMP_FACTOR, MAX_SAMP_FACTOR);
        memory.realize_virt_arrays(common);
        for (unsigned y = 0; y < rows.size(); ++y)
            rows[y] = *memory.access_virt_barray(common, stored, y, 1, FALSE);
        for (unsigned y = 0; y < height; ++y) {
            JBLOCKROW row = *memory.access_virt_barray(common, turned, y, 1, TRUE);
            const unsigned down = turn.flipsDown ? height - 1 - y : y;
            for (unsigned x = 0; x < width; ++x) {
                const unsigned across = turn.flipsAcross ? width - 1 - x : x;
                turnBlock(turn.transposes ? rows[across][down] : rows[down][across], row[x]);
            }
        }
    });
    return turned;
}

void transpose(jpeg_compress_struct& info) {
    std::swap(info.image_width, info.image_height);
#if JPEG_LIB_VERSION >= 70
    std::swap(info.jpeg_width, info.jpeg_height);
#endif
    std::swap(info.X_density, info.Y_density);
    for (jpeg_component_info& component : std::span(info.comp_info, info.num_components))
        std::swap(component.h_samp_factor, component.v_samp_factor);
    for (JQUANT_TBL* table : info.quant_tbl_ptrs)
        for (int v = 0; table && v < DCTSIZE; ++v)
            for (int u = 0; u < v; ++u)
                std::swap(table->quantval[v * DCTSIZE + u], table->quantval[u * DCTSIZE + v]);
}

/// With the profile that the stored values need, whether or not the Exif that declared their space stays.
Metadata metadataOf(const Header& header, bool isTurned) {
    Metadata metadata = header.metadata;
    metadata.changes.geometry = isTurned ? Geometry::Moved : Geometry::Same;
    const InputColor color(header, TakenAs::ByFile);
    if (color.usesProfile())
        metadata.iccProfile = header.iccProfile;
    else if (header.color)
        metadata.iccProfile = outputProfile(color.format(), {}, false, false);
    return metadata;
}

EncodedImage copyTurned(Decompressor& jpeg, const Header& header, Turn turn, const WriteOptions& options) {
    jpeg_decompress_struct& from = jpeg.info;
    jvirt_barray_ptr* stored = nullptr;
    jpeg.errors.guard([&] {
        jpeg_read_header(&from, TRUE);
        stored = jpeg_read_coefficients(&from);
    });
    const Turn whole = Turn::ofOrientation(header.orientation).then(turn);
    // Without a turn to make, even the rounding of the decoded pixels stays as it was.
    const Turn ofBlocks = turn != Turn{} && blocksAllow(from, whole) ? whole : Turn{};
    std::vector<jvirt_barray_ptr> blocks(stored, stored + from.num_components);
    for (int i = 0; ofBlocks != Turn{} && i < from.num_components; ++i)
        blocks[i] = turnedBlocks(jpeg, from.comp_info[i], stored[i], ofBlocks);

    Compressor output;
    jpeg_compress_struct& to = output.info;
    output.errors.guard([&] {
        jpeg_copy_critical_parameters(&from, &to);
        output.setResolution(header.metadata);
        if (to.num_components == 1)
            to.comp_info[0].h_samp_factor = to.comp_info[0].v_samp_factor = 1;
        // To other readers, its absence says that the inks are not inverted.
        if (to.num_components == 4)
            to.write_Adobe_marker = from.saw_Adobe_marker;
        if (ofBlocks.transposes)
            transpose(to);
        if (from.progressive_mode)
            jpeg_simple_progression(&to);
        to.optimize_coding = TRUE;
        jpeg_write_coefficients(&to, blocks.data());
    });
    auto [metadata, report] = metadataForOutput(metadataOf(header, turn != Turn{}), options,
                                                {int(to.image_width), int(to.image_height)},
                                                ofBlocks == whole ? 1 : whole.orientation());
    output.writeMetadata(metadata, report.remarks);
    if (turn != Turn{} && ofBlocks != whole)
        report.remarks << Text::tr("Its blocks do not allow this turn, so Exif's orientation records it.");
    return {output.finish(), {}, report};
}

} // namespace

EncodedImage turnedJpeg(const InputFile& source, const Header& header, Turn turn, const ReadOptions& read,
                        const WriteOptions& write) {
    QStringList known;
    const std::int64_t start = findJpegFrames(source, known).at(read.frame - 1);
    DecodeTarget target(read);
    EncodedImage encoded;
    readWholeJpeg(source, start, source.size(), target,
                  [&](Decompressor& jpeg) { encoded = copyTurned(jpeg, header, turn, write); });
    encoded.report.remarks << target.remarks;
    return encoded;
}

} // namespace texelview::io
