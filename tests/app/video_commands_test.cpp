// Videos in `compare`, `process`, `figure` and `info`.
#include "app/encoded_clips.h"
#include "support/engines.h"

using namespace texel;

namespace {

Run run(const Files& files, const QString& line) {
    QFETCH_GLOBAL(bool, onCuda);
    return {files, QProcess::splitCommand(line) << "--backend" << (onCuda ? "cuda" : "cpu")};
}

/// FFmpeg's for each frame, with B first.
QList<double> psnrByFfmpeg(const ClipFiles& files, const QString& b, const QString& a,
                           const QString& before = "null") {
    files.ffmpeg(
        QString("-i %1 -i %2 -lavfi "
                "[0]%3[b];[b][1]psnr=shortest=1,metadata=print:key=lavfi.psnr.psnr.y:file=psnr.txt -f null -")
            .arg(b, a, before));
    QList<double> values;
    for (const QByteArray& line : files.bytes("psnr.txt").split('\n'))
        if (line.startsWith("lavfi"))
            values << line.mid(line.indexOf('=') + 1).toDouble();
    return values;
}

double worstDifference(const QJsonObject& candidate, const char* key, const QList<double>& expected) {
    const QList<QJsonObject> frames = framesIn(candidate);
    double worst = frames.size() == expected.size() && !frames.isEmpty() ? 0 : INFINITY;
    for (int i = 0; i < std::min(frames.size(), expected.size()); ++i)
        worst = std::max(worst, std::abs(frames[i][key].toDouble() - expected[i]));
    return worst;
}

QList<double> valuesOf(const QJsonObject& candidate, const char* key) {
    QList<double> values;
    for (const QJsonObject& frame : framesIn(candidate))
        values << frame[key].toDouble();
    return values;
}

} // namespace

class VideoCommandsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { engines::addBackendRows(); }
    void init() {
        NEED_PROGRAM("ffmpeg");
        FETCH_ENGINE();
        QVERIFY(QFile::exists(files_.filePath("late.mp4")) || files_.addThreeEncodes());
    }

    void lumaIsMeasuredAsItIsStored() {
        const QList<double> expected = psnrByFfmpeg(files_, "poor.mp4", "clip.y4m");
        const QJsonObject alone =
            run(files_, "compare clip.y4m poor.mp4 --only psnr_y,ssim_y,vmaf --json").json();
        QCOMPARE_LT(worstDifference(alone, "psnr_y", expected), 1e-3);
        const QJsonObject beside =
            run(files_, "compare clip.y4m poor.mp4 --metrics psnr_y,ssim_y,vmaf --json").json();
        for (const char* key : {"psnr_y", "ssim_y", "vmaf"})
            QCOMPARE_LT(worstDifference(beside, key, valuesOf(alone, key)), 1e-6);
        QVERIFY(!alone.contains("range"));
    }

    void moreBitsAndAnotherRangeAreBroughtToOneScale() {
        QCOMPARE(files_.ffmpeg("-i clip.y4m -c:v libx264 -pix_fmt yuv420p10le deep.mp4"), "0");
        QCOMPARE_LT(worstDifference(run(files_, "compare clip.y4m deep.mp4 --only psnr_y --json").json(),
                                    "psnr_y", psnrByFfmpeg(files_, "deep.mp4", "clip.y4m")),
                    1e-3);
        QCOMPARE(files_.ffmpeg("-i clip.y4m -c:v libx264 -qp 0 -pix_fmt yuvj420p full.mp4"), "0");
        const QJsonObject full = run(files_, "compare clip.y4m full.mp4 --only psnr_y --json").json();
        QCOMPARE_GT(full["psnr_y"].toDouble(), 55);
        QVERIFY(full["remarks"].toVariant().toStringList().join(' ').contains("full range"));
    }

    void aDifferenceInChromaAloneIsNotIdentical() {
        QCOMPARE(files_.ffmpeg("-i clip.y4m -vf lutyuv=y=val:u=val+9 tinted.y4m"), "0");
        QCOMPARE(run(files_, "compare clip.y4m tinted.y4m --only psnr_y --json").json()["status"], "differs");
        QCOMPARE(run(files_, "compare clip.y4m clip.y4m --only psnr_y --json").json()["status"], "identical");
    }

    void vmafOfEachFrameKnowsItsNeighbours() {
        files_.add("a.y4m", clips::y4m({0, 1, 5, 5, 9}));
        files_.add("b.y4m", clips::y4m({0, 1, 5, 5, 9}, clips::wornAt));
        // libvmaf 3.2 on these two files.
        const QList<double> expected{74.798, 79.271, 76.268, 76.268, 85.377};
        QCOMPARE_LT(
            worstDifference(run(files_, "compare a.y4m b.y4m --only vmaf --json").json(), "vmaf", expected),
            0.05);
        QCOMPARE_LT(
            std::abs(
                run(files_, "compare a.y4m b.y4m --only vmaf --frame 2 --json").json()["vmaf"].toDouble() -
                expected[1]),
            0.05);
    }

    void aLateEncodeIsNoticedAndThenWins() {
        const Run plain = run(files_, "compare clip.y4m good.mp4 late.mp4 poor.mp4 --only psnr_y");
        QCOMPARE(plain.outcome(), "0");
        QVERIFY(plain.output.contains("late.mp4 is 2 frames late"));
        QCOMPARE(plain.output.count("--align"), 1);

        const Run aligned = run(files_, "compare clip.y4m good.mp4 late.mp4 poor.mp4 --only psnr_y --align");
        QCOMPARE(aligned.outcome(), "0");
        QVERIFY2(aligned.output.section("Candidate", 1).section('\n', 1, 1).startsWith("late.mp4"),
                 qPrintable(aligned.output));

        const QJsonObject late = run(files_, "compare clip.y4m late.mp4 --only psnr_y --align --json").json();
        QCOMPARE(late["frame_shift"], 2);
        QCOMPARE_LT(worstDifference(late, "psnr_y",
                                    psnrByFfmpeg(files_, "late.mp4", "clip.y4m",
                                                 "trim=start_frame=2,setpts=PTS-STARTPTS")),
                    1e-3);
        QCOMPARE(run(files_, "compare late.mp4 clip.y4m --only psnr_y --align --json").json()["frame_shift"],
                 -2);
        QCOMPARE(
            run(files_, "compare clip.y4m late.mp4 --only psnr_y --align --frame 7 --json").json()["psnr_y"],
            framesIn(late)[6]["psnr_y"]);
    }

    void droppedAndRepeatedFramesAreNamedAndPixelsAlignedAfterThem() {
        QList<int> times = clips::times(40);
        times.removeAt(10);
        times.insert(25, times[24]);
        files_.add("uneven.y4m", clips::y4m(times, [](int x, int y, int time) {
                       return clips::sceneAt(x, std::max(y - 2, 0), time);
                   }));
        const Run result = run(files_, "compare clip.y4m uneven.y4m --only psnr_y --align --json");
        QCOMPARE(result.outcome(), "0");
        QCOMPARE(result.json()["dropped_frames"].toArray(), QJsonArray{11});
        QCOMPARE(result.json()["repeated_frames"].toArray(), QJsonArray{26});
        QCOMPARE(result.json()["shift"].toArray(), (QJsonArray{0, 2}));
        QCOMPARE(result.json()["measured"], 39);
        QVERIFY(result.json()["mean"].toObject()["psnr_y"].isNull());
    }

    void unequalLengthsAreAnErrorAfterTheSharedFrames() {
        files_.add("short.y4m", clips::y4m(clips::times(30), clips::wornAt));
        for (const char* option : {"", "--align"}) {
            const Run result =
                run(files_, QString("compare clip.y4m short.y4m --only psnr_y --json ") + option);
            QVERIFY2(result.refused("clip.y4m has 40 frames and short.y4m has 30"),
                     qPrintable(result.errors));
            QCOMPARE(result.json()["measured"], 30);
            QCOMPARE(result.json()["status"], "error");
        }
        files_.add("longer.y4m", clips::y4m(QList<int>(3, 0) + clips::times(40), clips::wornAt));
        QCOMPARE(run(files_, "compare clip.y4m longer.y4m --only psnr_y --align").outcome(), "0");
    }

    void aLongVideoIsTheSameInStretchesAsFromItsStart() {
        QCOMPARE(
            files_.ffmpeg(
                "-stream_loop 11 -i clip.y4m -c:v libx264 -crf 10 -g 50 -x264-params open-gop=1 long.mp4"),
            "0");
        QCOMPARE(files_.ffmpeg("-i long.mp4 -c:v libx264 -g 37 longer.mkv"), "0");
        const QJsonObject result =
            run(files_, "compare long.mp4 longer.mkv --only psnr_y,vmaf --json").json();
        QCOMPARE_LT(worstDifference(result, "psnr_y", psnrByFfmpeg(files_, "longer.mkv", "long.mp4")), 1e-3);
        QVERIFY(!result.contains("notes"));
    }

    void aPoorEncodeIsNotMovedByAligning() {
        QCOMPARE(files_.ffmpeg("-i clip.y4m -c:v libx264 -crf 51 awful.mp4"), "0");
        QCOMPARE(run(files_, "compare clip.y4m awful.mp4 --only psnr_y --align --json").json()["mean"],
                 run(files_, "compare clip.y4m awful.mp4 --only psnr_y --json").json()["mean"]);
    }

    void identicalFramesCountInTheMeanAndTheTableIsInOrder() {
        files_.add("nearly.y4m", clips::y4m(clips::times(40), [](int x, int y, int time) {
                       return time == 20 ? 90 : clips::sceneAt(x, y, time);
                   }));
        const QJsonObject result =
            run(files_, "compare clip.y4m nearly.y4m --only psnr_y --json --csv table.csv --overwrite")
                .json();
        QCOMPARE(result["mean"]["psnr_y"].toDouble(),
                 (39 * 60 + framesIn(result)[20]["psnr_y"].toDouble()) / 40);
        const QList<QByteArray> lines = files_.bytes("table.csv").split('\n');
        QVERIFY(lines[0].contains("name,status,frame,psnr_y"));
        QVERIFY(lines[21].contains(",differs,21,"));
    }

    void streamsThatWereJoinedAreWhole() {
        QCOMPARE(files_.ffmpeg("-i good.mp4 -c copy once.ts"), "0");
        files_.add("twice.ts", files_.bytes("once.ts").repeated(2));
        files_.add("twice.y4m", clips::y4m(clips::times(40) + clips::times(40)));
        const Run result =
            run(files_, "compare twice.y4m twice.ts --only psnr_y --require psnr_y>=30 --json");
        QCOMPARE(result.outcome(), "0");
        QCOMPARE(result.json()["measured"], 80);
    }

    void twoFilesThatAreCutAlikeAreNotWhole() {
        files_.add("cut.y4m", files_.bytes("clip.y4m").left(500'000));
        QVERIFY(run(files_, "compare cut.y4m cut.y4m").refused("from frame 6 on"));
        const Run aligned = run(files_, "compare clip.y4m cut.y4m --align --json");
        QVERIFY(aligned.refused("from frame 6 on"));
        QCOMPARE(aligned.json()["measured"], 5);
        QVERIFY(run(files_, "process cut.y4m -o cut/ --overwrite").refused("from frame 6 on"));
    }

    void aSmallerCandidateIsResizedOnRequest() {
        QCOMPARE(files_.ffmpeg("-i clip.y4m -vf scale=160:96 small.y4m"), "0");
        QVERIFY(run(files_, "compare clip.y4m small.y4m").refused("--resize-b"));
        const Run result = run(files_, "compare clip.y4m small.y4m --resize-b --metrics psnr_y,vmaf --json");
        QCOMPARE(result.outcome(), "0");
        QCOMPARE_LT(
            worstDifference(result.json(), "psnr_y",
                            psnrByFfmpeg(files_, "small.y4m", "clip.y4m", "scale=320:192:flags=lanczos")),
            0.3);
    }

    void itsFramesAreWrittenAndMeetItAgain() {
        QDir(files_.filePath("frames")).removeRecursively();
        QCOMPARE(run(files_, "process good.mp4 -o frames").outcome(), "0");
        QCOMPARE(QDir(files_.filePath("frames")).entryList(QDir::Files).size(), 40);
        QVERIFY(files_.image("frames/good.0040.png").size() == clips::usualSize);
        for (const char* line : {"compare good.mp4 frames --json", "compare frames/ good.mp4 --json"}) {
            const QJsonObject result = run(files_, line).json();
            QCOMPARE(result["measured"], 40);
            QCOMPARE_LT(std::ranges::max(valuesOf(result, "max_error")), 1.01 / 255);
        }
        QCOMPARE(run(files_, "compare frames late.mp4 --align --only psnr --json").json()["frame_shift"], 2);
    }

    void noVideoIsWrittenAndNoFrameIsLostUnasked() {
        QVERIFY(run(files_, "process good.mp4 -o out.mp4").refused("video is not written"));
        QVERIFY(run(files_, "process good.mp4 -o out.mkv --frame 2").refused("video is not written"));
        QVERIFY(run(files_, "process good.mp4 -o out.png").refused("--frame"));
        QCOMPARE(run(files_, "process good.mp4 -o one.png --frame 9 --scale 0.5 --overwrite").outcome(), "0");
        QCOMPARE(files_.image("one.png").width(), 160);
        QCOMPARE(run(files_, "compare good.mp4 one.png --frame 9 --resize-b --min-psnr 25").outcome(), "0");
    }

    void aFolderGivesItsVideosOnlyWhenAsked() {
        const Files files;
        files.add("in/photo.png", grey({8, 8}, 9));
        files.add("in/clip.y4m", clips::y4m({0, 1}));
        files.add("in/index.ts", "export const answer = 42;\n");
        QCOMPARE(run(files, "process in -o some").outcome(), "0");
        QCOMPARE(QDir(files.filePath("some")).entryList(QDir::Files), QStringList{"photo.png"});
        QCOMPARE(run(files, "process in -o all --all-types").outcome(), "0");
        QCOMPARE(QDir(files.filePath("all")).entryList(QDir::Files),
                 (QStringList{"clip.0001.png", "clip.0002.png", "photo.png"}));
        QCOMPARE(run(files, "compare in in --json").json()["measured"], 3);
        files.add("clips/clip.y4m", clips::y4m({0, 1}));
        const Run unasked = run(files, "process clips -o none");
        QCOMPARE(unasked.status, 2);
        QVERIFY(unasked.errors.contains("--all-types"));
    }

    void rawPlanesNeedTheirSize() {
        for (const char* name : {"clip.yuv", "clip.bin"}) {
            files_.add(name, clips::planesOf(clips::times(40)));
            QCOMPARE(run(files_, QString("compare clip.y4m --yuv 320x192 --json ") + name).json()["status"],
                     "identical");
        }
        QVERIFY(run(files_, "info clip.yuv").refused("--yuv"));
        QVERIFY(run(files_, "info clip.yuv --yuv 320x192,plaid").refused("plaid"));
        QVERIFY(run(files_, "compare clip.yuv clip.yuv --yuv 322x190").refused("cut short"));
        QCOMPARE(files_.ffmpeg("-i clip.y4m -pix_fmt nv12 -f rawvideo woven.yuv"), "0");
        QCOMPARE(run(files_, "compare clip.y4m woven.yuv --yuv 320x192,nv12 --json").json()["status"],
                 "identical");
    }

    void asDataItGivesItsStoredNumbers() {
        QCOMPARE(run(files_, "process clip.y4m -o stored.npy --data --frame 4 --overwrite").outcome(), "0");
        QCOMPARE(files_.image("stored.npy").number(70, 80, 0), clips::sceneAt(70, 80, 3));
    }

    void stepsReportsAndFiguresWork() {
        const QJsonObject plain = run(files_, "compare clip.y4m poor.mp4 --only psnr_y,vmaf --json").json();
        const QJsonObject blurred =
            run(files_, "compare clip.y4m poor.mp4 --only psnr_y,vmaf --blur 2 --json").json();
        QCOMPARE_GT(blurred["mean"]["psnr_y"].toDouble(), plain["mean"]["psnr_y"].toDouble() + 3);
        QCOMPARE(run(files_, "compare clip.y4m late.mp4 --report report.html --overwrite").outcome(), "0");
        QVERIFY(files_.bytes("report.html").contains("late.mp4 is 2 frames late"));
        QVERIFY(files_.bytes("report.html").contains("data:image"));
        const Run figure =
            run(files_, "figure clip.y4m late.mp4 --frame 5 --align -o figure.png --overwrite");
        QCOMPARE(figure.outcome(), "0");
        QVERIFY(figure.output.contains("late.mp4: Only frame 7 of 40"));
    }

    void infoDescribesTheStream() {
        const QJsonObject info = run(files_, "info good.mp4 --frame 13 --json").json();
        QCOMPARE(info["frames"], 40);
        QCOMPARE(info["codec"], "h264");
        QCOMPARE(info["frame_rate"].toDouble(), 25);
        QCOMPARE(info["time"].toDouble(), 0.48);
        QCOMPARE(info["frame_type"], "I");
    }

private:
    const ClipFiles files_;
};

QTEST_GUILESS_MAIN(VideoCommandsTest)
#include "video_commands_test.moc"
