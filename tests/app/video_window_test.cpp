// Videos in the window: stepping, playing, aligning and ranking.
#include "app/encoded_clips.h"
#include "app/every_display.h"

using namespace texel;
using namespace texelview;

namespace {

QList<int> framesShown(Driver& user) {
    QList<int> frames;
    for (const Document* document : user.settle() ? user.workspace().images.all() : std::vector<Document*>())
        frames << document->image().part.frame;
    return frames;
}

bool isRanked(Driver& user) {
    const Ranking& ranking = user.window.series().ranking();
    return user.settle() &&
           QTest::qWaitFor([&] { return ranking.places() > 1 && !ranking.isRunning(); }, 60000);
}

} // namespace

class VideoWindowTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addDisplayRows(); }
    void init() {
        NEED_PROGRAM("ffmpeg");
        QVERIFY(QFile::exists(clips_.filePath("late.mp4")) || clips_.addThreeEncodes());
    }

    void itStepsBothWaysAndSaysWhereItIs() {
        START_WINDOW();
        QVERIFY(open(user, {"good.mp4"}));
        user.window.series().player().seek(13);
        QVERIFY(user.settle());
        user.trigger("previousFrame");
        QCOMPARE(framesShown(user), QList{13});
        QVERIFY2(user.label(0).startsWith("good.mp4 · frame 13 · 0:00.480 · I, "), qPrintable(user.label(0)));
        user.trigger("previousFrame");
        QCOMPARE(framesShown(user), QList{12});

        const Frame& frame = user.workspace().images.current()->image();
        QCOMPARE(frame.moment->isFromNvdec, backend == BackendKind::Cuda);
        QVERIFY(!frame.onHost);
        const Image expected = io::readImage(clips_.filePath("good.mp4"), {.frame = 12}).image;
        QCOMPARE_LE(std::abs(qGreen(user.colorAt(0, {200.5, 150.5})) - expected.number(200, 150, 1)), 2);
    }

    void itPlaysEveryFrameAtItsOwnRateWithItsSteps() {
        START_WINDOW();
        QCOMPARE(clips_.ffmpeg("-r 60 -i clip.y4m -frames:v 40 -c:v libx264 -g 12 quick.mp4"), "0");
        QVERIFY(open(user, {"quick.mp4", "poor.mp4"}));
        user.workspace().images.at(1).steps().set({{makeStep("blur")}});
        Player& player = user.window.series().player();
        QCOMPARE(qRound(player.framesPerSecond), 60);
        QSet<int> seen;
        connect(&user.workspace().images.at(1), &Document::imageChanged, &player,
                [&] { seen << user.workspace().images.at(1).image().part.frame; });
        player.loops = false;
        user.trigger("play");
        QTRY_VERIFY_WITH_TIMEOUT(!player.isPlaying(), 60000);
        QCOMPARE(framesShown(user), (QList{40, 40}));
        QCOMPARE(seen.size(), 39);
    }

    void threeEncodesAreAlignedAndRankedAsTheCommandDoes() {
        START_WINDOW();
        QVERIFY(open(user, {"clip.y4m", "good.mp4", "late.mp4", "poor.mp4"}));
        QCOMPARE(user.notices.last(), "late.mp4 is 2 frames late.");
        takeOffer(user);
        QCOMPARE(framesShown(user), (QList{1, 1, 3, 1}));
        user.trigger("measure-vmaf");
        user.workspace().images.setCurrent(&user.workspace().images.at(2));
        QTest::qWait(300);
        QVERIFY(isRanked(user));

        const Ranking& ranking = user.window.series().ranking();
        const QJsonArray told =
            Run(clips_, "compare clip.y4m good.mp4 late.mp4 poor.mp4 --align --metrics psnr_y,vmaf --json")
                .json()["candidates"]
                .toArray();
        QCOMPARE(told.size(), 3);
        for (const Standing& each : standingsOf(ranking.candidates(), ranking.metrics())) {
            QCOMPARE(each.measured, told[each.index]["measured"].toInt());
            QVERIFY(each.isComplete);
            for (const char* key : {"psnr", "psnr_y", "vmaf"}) {
                const Score& mean = *std::ranges::find(each.means, &metricNamed(key), &Score::metric);
                QCOMPARE_LT(std::abs(*mean.value - told[each.index]["mean"][key].toDouble()), 0.005);
                QCOMPARE(mean.isBest, each.index == 1);
            }
        }

        // The command lists the worst first.
        const QJsonValue worst = Run(clips_, "compare clip.y4m poor.mp4 --metrics flip,vmaf --json")
                                     .json()["pairs"]
                                     .toArray()
                                     .first();
        const int frame = worst["frame"].toInt();
        user.trigger("worstFrame");
        QTRY_COMPARE(framesShown(user), (QList{frame, frame, std::min(frame + 2, 40), frame}));
        user.workspace().images.setSide(1, {&user.workspace().images.at(3), true});
        user.workspace().viewModel.chooseMode(ViewMode::Wipe);
        QVERIFY(!user.look().isNull());
        QTRY_VERIFY(user.workspace().comparison.comparer().measures());
        QCOMPARE_LT(std::abs(*(*user.workspace().comparison.comparer().measures())["vmaf"] -
                             worst["vmaf"].toDouble()),
                    0.005);

        user.trigger("align");
        QCOMPARE(framesShown(user), QList<int>(4, frame));
    }

    void aVideoMeetsNumberedFiles() {
        START_WINDOW();
        QCOMPARE(Run(clips_, "process good.mp4 -o frames --skip-existing").outcome(), "0");
        QVERIFY(open(user, {"good.mp4", "frames"}));
        user.trigger("nextFrame");
        QCOMPARE(framesShown(user), (QList{2, 2}));
        QVERIFY(isRanked(user));
        QCOMPARE(standingsOf(user.window.series().ranking().candidates(), {})[0].measured, 40);
    }

    void aFrameThatIsLostIsNamedAndNoOtherStandsInForIt() {
        START_WINDOW();
        clips_.add("cut.y4m", clips_.bytes("clip.y4m").left(200'000));
        QVERIFY(open(user, {"cut.y4m"}));
        QVERIFY(user.notices.last().endsWith("It is cut short at frame 3."));
        user.trigger("previousFrame");
        QCOMPARE(framesShown(user), QList{3});
        QVERIFY2(user.notices.last().contains("from frame 3 on"), qPrintable(user.notices.last()));
        QVERIFY(!user.scene().panes.at(0).content.picture);
        user.trigger("previousFrame");
        QCOMPARE(framesShown(user), QList{2});
        QVERIFY(user.scene().panes.at(0).content.picture);
    }

private:
    bool open(Driver& user, QStringList names) const {
        for (QString& name : names)
            name = clips_.filePath(name);
        return user.open(names);
    }

    const ClipFiles clips_;
};

TEXELVIEW_WINDOW_TEST_MAIN(VideoWindowTest)
#include "video_window_test.moc"
