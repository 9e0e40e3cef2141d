// Frames of videos against FFmpeg's own, and their colour against the standards' formulas.
#include "app/encoded_clips.h"
#include "support/engines.h"
#include <QtEndian>
#include <cstring>

#include <random>

using namespace texel;
using namespace texelview;

namespace {

io::ImageFile frameOf(io::ImageReader& reader, int frame, const Engine& engine, bool keeps = false) {
    return reader.read({.frame = frame, .engine = engine, .keepsNeighbours = keeps});
}

QByteArray storedBytes(const io::ImageFile& file) {
    QByteArray bytes;
    for (const Surface& plane : file.video->planes()) {
        const Image pixels = file.video->engine().download(plane);
        bytes.append(pixels.row<char>(0), qsizetype(pixels.bytes()));
    }
    return bytes;
}

Image pictureOf(const QString& path, const Engine& engine) {
    return engine.download(io::readImage(path, {.engine = engine}).video->picture());
}

/// The first frame that cannot be read, and why.
std::pair<int, QString> firstFailure(const QString& path, const Engine& engine) {
    int frame = 1;
    try {
        io::ImageReader reader(path);
        for (; frame <= reader.info().frameCount; ++frame)
            frameOf(reader, frame, engine);
    } catch (const Error& error) {
        return {frame, error.what()};
    }
    return {0, {}};
}

struct Tagging {
    double red;
    double blue;
    bool isFullRange;
    QPointF chromaOrigin;
};

/// From 0 to 1, by ITU-T H.273.
std::array<double, 3> signalAt(const io::ImageFile& file, const std::vector<Image>& planes,
                               const Tagging& tags, int x, int y) {
    const double level = std::ldexp(1, file.video->coding().bits - 8);
    const auto chroma = [&](const Image& plane) {
        const double u = (x - tags.chromaOrigin.x()) / 2;
        const double v = (y - tags.chromaOrigin.y()) / 2;
        const auto at = [&](int i, int j) {
            return plane.number(std::clamp(int(std::floor(u)) + i, 0, plane.width() - 1),
                                std::clamp(int(std::floor(v)) + j, 0, plane.height() - 1), 0);
        };
        const double value = std::lerp(std::lerp(at(0, 0), at(1, 0), u - std::floor(u)),
                                       std::lerp(at(0, 1), at(1, 1), u - std::floor(u)), v - std::floor(v));
        return (value - 128 * level) / (tags.isFullRange ? 256 * level - 1 : 224 * level);
    };
    const double stored = planes[0].number(x, y, 0);
    const double luma = tags.isFullRange ? stored / (256 * level - 1) : (stored / level - 16) / 219;
    const double red = luma + 2 * (1 - tags.red) * chroma(planes[2]);
    const double blue = luma + 2 * (1 - tags.blue) * chroma(planes[1]);
    const double green = (luma - tags.red * red - tags.blue * blue) / (1 - tags.red - tags.blue);
    return {std::clamp(red, 0.0, 1.0), std::clamp(green, 0.0, 1.0), std::clamp(blue, 0.0, 1.0)};
}

using Shown = std::function<std::array<double, 3>(std::array<double, 3>)>;

/// As a share of the picture's white, or of a brighter value.
double worstError(const QString& path, const Engine& engine, const Tagging& tags,
                  const Shown& shown = std::identity()) {
    const io::ImageFile file = io::readImage(path, {.engine = engine});
    const Image picture = engine.download(file.video->picture());
    std::vector<Image> planes;
    for (const Surface& plane : file.video->planes())
        planes.push_back(engine.download(plane));
    double worst = 0;
    for (int i = 0; i < picture.size().pixels(); ++i) {
        const auto [y, x] = std::div(i, picture.width());
        const std::array wanted = shown(signalAt(file, planes, tags, x, y));
        for (int c = 0; c < 3; ++c)
            worst = std::max(worst, std::abs(picture.number(x, y, c) / picture.format().white() - wanted[c]) /
                                        std::max(wanted[c], 1.0));
    }
    return worst;
}

} // namespace

class VideoReadingTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { engines::addBackendRows(); }
    void init() { NEED_PROGRAM("ffmpeg"); }

    void everyFrameIsFfmpegsByPlayingAndBySeeking_data() {
        QTest::addColumn<QString>("name");
        // Each stage reads what the one before has written.
        QTest::addColumn<QStringList>("stages");
        QTest::addColumn<bool>("suitsEveryGpu");
        const auto row = [](const char* name, const QStringList& stages, bool suitsEveryGpu = false) {
            QTest::newRow(name) << name << stages << suitsEveryGpu;
        };
        const QString h264 = "-c:v libx264 -g 12 -bf 3 -b_strategy 0 -sc_threshold 0 ";
        const QString open = h264 + "-x264-params open-gop=1:keyint=10 ";
        const QString hevc =
            "-c:v libx265 -preset ultrafast -x265-params keyint=10:b-adapt=0:bframes=3:log-level=none ";
        for (const char* name :
             {"h264.mp4", "h264.mov", "h264.mkv", "h264.avi", "h264.ts", "h264.m2ts", "bare.h264"})
            row(name, {h264}, true);
        for (const char* name : {"open.mp4", "open.mkv", "open.ts", "open.h264"})
            row(name, {open}, true);
        for (const char* name : {"hevc.mp4", "hevc.mkv", "hevc.ts", "bare.hevc"})
            row(name, {hevc}, true);
        row("10-bit.mp4", {hevc + "-pix_fmt yuv420p10le"}, true);
        row("12-bit.mkv", {hevc + "-pix_fmt yuv420p12le"}, true);
        row("444.mkv", {hevc + "-pix_fmt yuv444p10le"}, true);
        row("cropped.mp4", {h264 + "-vf crop=306:182"}, true);
        row("interlaced.ts", {h264 + "-flags +ildct+ilme"}, true);
        row("no-b-frames.mp4", {"-c:v libx264 -bf 0 -g 12"}, true);
        row("fragments.mp4", {h264 + "-movflags frag_keyframe+empty_moov"}, true);
        row("variable.mp4", {h264 + "-vf setpts=(N+trunc(N/3)*2)/25/TB -fps_mode vfr"}, true);
        row("edit-list.mp4", {h264 + "-f mp4", "-ss 0.7 -i IN -c copy"}, true);
        row("starts-open.mkv", {open + "-f mp4", "-ss 0.5 -i IN -c copy"}, true);
        row("copied-bare.mp4", {h264 + "-f h264", "-i IN -c copy"}, true);
        row("with-sound.mp4", {"-f lavfi -i sine=d=1.6 -map 1 -map 0 " + h264}, true);
        row("vp9.webm", {"-c:v libvpx-vp9 -g 12 -cpu-used 8 -auto-alt-ref 1"}, true);
        row("vp9.ivf", {"-c:v libvpx-vp9 -g 12 -cpu-used 8 -pix_fmt yuv420p10le"}, true);
        row("refresh.mp4", {"-c:v libx264 -x264-params intra-refresh=1:keyint=10"});
        row("422.mp4", {h264 + "-pix_fmt yuv422p10le"});
        row("lossless.mp4", {"-c:v libx264 -qp 0"});
        row("vp8.webm", {"-c:v libvpx -g 12"});
        for (const char* name : {"av1.mp4", "av1.ivf", "bare.obu"})
            row(name, {"-c:v libaom-av1 -cpu-used 8 -usage realtime -g 12"});
        for (const char* name : {"mpeg2.ts", "bare.m2v"})
            row(name, {"-c:v mpeg2video -g 9 -bf 2"});
        row("mpeg4.avi", {"-c:v mpeg4 -g 12 -bf 2"});
        row("packed.avi", {"-c:v libxvid -g 12 -bf 2"});
        row("mjpeg.avi", {"-c:v mjpeg"});
        row("prores.mov", {"-c:v prores"});
        row("odd.mkv", {"-c:v ffv1 -vf scale=101:75 -pix_fmt yuv410p"});
        row("copy.y4m", {"-strict -1 -pix_fmt yuv422p12le"});
    }

    void everyFrameIsFfmpegsByPlayingAndBySeeking() {
        FETCH_ENGINE();
        QFETCH(QString, name);
        QFETCH(QStringList, stages);
        QFETCH(bool, suitsEveryGpu);
        if (!files_.bytes(name).size()) {
            files_.ffmpeg("-i clip.y4m " + stages[0] + ' ' + (stages.size() > 1 ? "stage" : name));
            if (stages.size() > 1)
                files_.ffmpeg(stages[1].replace("IN", "stage") + ' ' + name);
        }
        files_.ffmpeg("-i " + name + " -an -fps_mode passthrough -f rawvideo " + name + ".planes");
        const QByteArray expected = files_.bytes(name + ".planes");

        io::ImageReader reader(files_.filePath(name));
        const int count = reader.info().frameCount;
        const qsizetype bytes = storedBytes(frameOf(reader, 1, engine)).size();
        QCOMPARE_GT(count, 20);
        QCOMPARE(count * bytes, expected.size());
        QList<int> order = clips::times(count, 1);
        for (const bool keeps : {false, false, true}) {
            for (const int frame : order) {
                const io::ImageFile file = frameOf(reader, frame, engine, keeps);
                QVERIFY2(storedBytes(file) == expected.mid((frame - 1) * bytes, bytes),
                         qPrintable(QString::number(frame)));
                QVERIFY2(file.moment->isFromNvdec || !onCuda || !suitsEveryGpu,
                         qPrintable(QString::number(frame)));
            }
            std::shuffle(order.begin(), order.end(), std::mt19937(1));
        }
    }

    void aFrameHasItsTimeTypeAndSize() {
        FETCH_ENGINE();
        QCOMPARE(files_.ffmpeg("-i clip.y4m -c:v libx264 -bf 2 -b_strategy 0 -vf "
                               "setpts=(N+trunc(N/3)*2)/25/TB -fps_mode vfr timed.mkv"),
                 "0");
        io::ImageReader reader(files_.filePath("timed.mkv"));
        QString types;
        QList<int> times;
        for (int frame = 1; frame <= 5; ++frame) {
            const io::VideoMoment moment = *frameOf(reader, frame, engine).moment;
            types += moment.type;
            times << qRound(1000 * moment.seconds);
        }
        QCOMPARE(types, "IBBPB");
        QCOMPARE(times, (QList{0, 40, 80, 200, 240}));
        QCOMPARE(qRound(*frameOf(reader, 3, engine).metadata.milliseconds), 120);
        QCOMPARE(io::readImage(files_.filePath("clip.y4m")).moment->bytes, 320 * 192 * 3 / 2);
        QCOMPARE(io::timeText(3723.04), "1:02:03.040");
    }

    void theMatrixTheRangeAndThePlaceOfChromaAreHonoured() {
        FETCH_ENGINE();
        const std::pair<const char*, Tagging> cases[]{
            {"", {0.299, 0.114, false, {0, 0.5}}},
            {"-vf scale=1280:200", {0.2126, 0.0722, false, {0, 0.5}}},
            {"-vf scale=200:578", {0.2126, 0.0722, false, {0, 0.5}}},
            {"-colorspace bt709 -color_range pc -chroma_sample_location center",
             {0.2126, 0.0722, true, {0.5, 0.5}}},
            {"-pix_fmt yuv420p10le -colorspace bt2020nc -chroma_sample_location topleft",
             {0.2627, 0.0593, false, {0, 0}}}};
        for (const auto& [options, tags] : cases) {
            QCOMPARE(
                files_.ffmpeg(QString("-i clip.y4m -frames:v 1 -c:v libx264 %1 tagged.mp4").arg(options)),
                "0");
            const io::FileInfo info = io::readInfo(files_.filePath("tagged.mp4"));
            QCOMPARE_LT(worstError(files_.filePath("tagged.mp4"), engine, tags) * info.pixelFormat.white(),
                        0.52);
            QCOMPARE(info.remarks.isEmpty(), QString(options).contains("colorspace"));
            QVERIFY(info.pixelFormat.space == ColorSpace{});
        }
    }

    void pqAndHlgBecomeLight() {
        FETCH_ENGINE();
        const Shown pq = [](std::array<double, 3> signal) {
            for (double& value : signal) {
                const double power = std::pow(value, 1 / 78.84375);
                value = std::pow(std::max(power - 0.8359375, 0.0) / (18.8515625 - 18.6875 * power),
                                 1 / 0.1593017578125) *
                        10000 / 203;
            }
            return signal;
        };
        const Shown hlg = [](std::array<double, 3> signal) {
            for (double& value : signal)
                value = value <= 0.5 ? value * value / 3
                                     : (std::exp((value - 0.55991073) / 0.17883277) + 0.28466892) / 12;
            const double gain =
                std::pow(0.2627 * signal[0] + 0.6780 * signal[1] + 0.0593 * signal[2], 0.2) * 1000 / 203;
            return std::array{signal[0] * gain, signal[1] * gain, signal[2] * gain};
        };
        for (const auto& [transfer, shown] : {std::pair{"smpte2084", pq}, {"arib-std-b67", hlg}}) {
            files_.ffmpeg(QString("-i clip.y4m -frames:v 1 -c:v libx265 -pix_fmt yuv420p10le -colorspace "
                                  "bt2020nc -color_primaries bt2020 -color_trc %1 hdr.mp4")
                              .arg(transfer));
            QCOMPARE_LT(
                worstError(files_.filePath("hdr.mp4"), engine, {0.2627, 0.0593, false, {0, 0.5}}, shown),
                1e-4);
            QVERIFY(io::readInfo(files_.filePath("hdr.mp4")).profile.startsWith("Rec. 2020"));
        }
    }

    void losslessRgbIsThePicturesThatItWasMadeFrom() {
        FETCH_ENGINE();
        for (const auto& [codec, format] : {std::pair{"libx264rgb -qp 0", Format{.hasAlpha = false}},
                                            {"png", Format{}},
                                            {"qtrle", Format{}},
                                            {"png", Format{.depth = Depth::U16}}}) {
            const Image picture =
                io::readImage(files_.add("one.png", test_images::hostile({50, 38}, format, 2))).image;
            QCOMPARE(files_.ffmpeg(QString("-i one.png -c:v %1 rgb.mov").arg(codec)), "0");
            const Image frame = pictureOf(files_.filePath("rgb.mov"), engine);
            QCOMPARE(frame.bytes(), picture.bytes());
            QVERIFY2(std::memcmp(frame.row(0), picture.row(0), frame.bytes()) == 0, codec);
        }
    }

    void aTurnedVideoIsUpright() {
        FETCH_ENGINE();
        QCOMPARE(files_.ffmpeg("-i clip.y4m -frames:v 2 -vf setsar=2 -c:v libx264 plain.mp4"), "0");
        const QByteArray plain = files_.bytes("plain.mp4");
        const qsizetype matrix = plain.indexOf("tkhd") + 44;
        for (const auto& turn :
             {std::array{0, 1, -1, 0}, {-1, 0, 0, -1}, {0, -1, 1, 0}, {-1, 0, 0, 1}, {0, 1, 1, 0}}) {
            QByteArray bytes = plain;
            for (int i = 0; i < 4; ++i)
                qToBigEndian<qint32>(turn[i] * 65536, bytes.data() + matrix + qsizetype{4} * (i + i / 2));
            const io::ImageFile file = io::readImage(files_.add("turned.mp4", bytes), {.engine = engine});
            files_.ffmpeg("-i turned.mp4 -frames:v 1 -f rawvideo upright.planes");
            const Image luma = engine.download(file.video->luma());
            QCOMPARE(file.video->picture().size().width, turn[0] == 0 ? 192 : 320);
            QVERIFY(files_.bytes("upright.planes")
                        .startsWith(QByteArray(luma.row<char>(0), qsizetype(luma.bytes()))));
            QCOMPARE(file.metadata.pixelAspect, turn[0] == 0 ? 0.5 : 2.0);
        }
    }

    void aFileThatIsCutShortNamesItsFirstBadFrame() {
        FETCH_ENGINE();
        for (const QString name :
             {"whole.mp4", "whole.mkv", "whole.ts", "whole.avi", "whole.h264", "whole.ivf", "whole.y4m"}) {
            const QString codec = name.endsWith("ivf")   ? "-c:v libvpx-vp9 -cpu-used 8 "
                                  : name.endsWith("y4m") ? ""
                                                         : "-c:v libx264 -g 12 -crf 10 ";
            QCOMPARE(files_.ffmpeg("-i clip.y4m -movflags +faststart " + codec + name), "0");
            const QByteArray whole = files_.bytes(name);
            const QString cut = files_.add("cut-" + name, whole.left(whole.size() * 2 / 3 + 1));
            const auto [frame, why] = firstFailure(cut, engine);
            QVERIFY2(frame > 10 && frame < 38, qPrintable(name));
            QVERIFY2(why.contains(QString("frame %1 ").arg(frame)), qPrintable(why));
            const auto lastOf = [&, last = frame - 1](const QString& path) {
                return storedBytes(io::readImage(path, {.frame = last, .engine = engine}));
            };
            QVERIFY2(lastOf(cut) == lastOf(files_.filePath(name)), qPrintable(name));
        }
    }

    void damageWithinAFrameIsFoundAndTheNextKeyFrameIsWhole() {
        FETCH_ENGINE();
        QCOMPARE(files_.ffmpeg("-i clip.y4m -c:v libx264 -g 12 -sc_threshold 0 -bf 0 -crf 5 sound.mp4"), "0");
        QByteArray bytes = files_.bytes("sound.mp4");
        io::ImageReader sound(files_.filePath("sound.mp4"));
        qsizetype place = bytes.indexOf("mdat") + 4;
        for (int frame = 1; frame < 17; ++frame)
            place += frameOf(sound, frame, engine).moment->bytes;
        std::mt19937 random(3);
        std::generate_n(bytes.begin() + place + 40, 300, [&] { return char(random()); });
        const QString path = files_.add("damaged.mp4", bytes);
        const auto [frame, why] = firstFailure(path, engine);
        QCOMPARE(frame, 17);
        QVERIFY2(why.endsWith("is damaged: frame 17 cannot be decoded"), qPrintable(why));

        io::ImageReader damaged(path);
        QVERIFY_THROWS_EXCEPTION(Error, frameOf(damaged, 24, engine));
        QCOMPARE(storedBytes(frameOf(damaged, 25, engine)), storedBytes(frameOf(sound, 25, engine)));
    }

    void aFileThatNamesOthersIsRefused() {
        files_.add("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\nclip.y4m\n#EXT-X-ENDLIST\n");
        files_.add("list.mp4", "ffconcat version 1.0\nfile clip.y4m\n");
        QVERIFY(Run(files_, "info list.m3u8").refused("names other files"));
        QVERIFY(Run(files_, "compare clip.y4m list.mp4").refused("names other files"));
    }

private:
    const ClipFiles files_;
};

QTEST_GUILESS_MAIN(VideoReadingTest)
#include "video_reading_test.moc"
