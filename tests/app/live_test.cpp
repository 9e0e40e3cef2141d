// Images from running programs, in the real window. Every socket here is the test's own.
#include "app/driver.h"
#include "app/every_display.h"
#include "app/files.h"
#include "app/tev_sender.h"
#include "support/engines.h"
#include "ui/widgets/plot.h"

#include <texelview.h>

#include <QDirIterator>
#include <QFloat16>

#include <future>
#include <list>
#include <texel/memory.h>
#include <thread>

using namespace texel;
using namespace texelview;
using test_images::samePixels;

namespace {

client::Pixels pixelsOf(const Image& image) {
    return {image.row<std::uint8_t>(0), image.width(), image.height(), 4, image.stride()};
}

bool showGrey(client::Viewer& viewer, const std::string& name, int level) {
    return viewer.show(name, pixelsOf(grey({16, 16}, level)), client::Values::Srgb);
}

int listen(Driver& user) {
    user.window.live().listen(TcpAddress{});
    return user.open({}) ? user.window.live().server()->tcp()->port : 0;
}

/// Empty until it has arrived.
std::vector<double> numbersOf(Driver& user, const QString& layer = {}) {
    const Document* document = user.workspace().images.current();
    const Image image = document ? document->image().source->read({.layer = layer}).pixels() : Image();
    std::vector<double> numbers;
    for (int y = 0; y < image.height(); ++y)
        for (int x = 0; x < image.width(); ++x)
            for (int c = 0; c < image.format().channels; ++c)
                numbers.push_back(image.number(x, y, c));
    return numbers;
}

} // namespace

class LiveTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addDisplayRows(); }
    void nothingListensUntilAsked() {
        START_WINDOW();
        QVERIFY(user.open({}) && user.find<QLabel>("statusLive")->isHidden());
        QVERIFY_THROWS_EXCEPTION(client::Error, client::Viewer());
        user.trigger("live");
        client::Viewer viewer;
        QTRY_VERIFY(user.text("statusLive").contains(QString::number(getpid())));
        showGrey(viewer, "<b>x</b>", 77);
        QCOMPARE(levelShown(user), 77);
        QCOMPARE(user.label(0), "<b>x</b>");
        user.trigger("live");
        QVERIFY(!showGrey(viewer, "late", 1));
        QCOMPARE(levelShown(user), 77);
    }

    void aSenderOutlivesItsImageAndItsViewer() {
        START_WINDOW();
        listen(user);
        client::Viewer viewer;
        const Image tile = grey({4, 4}, 9);
        QVERIFY(showGrey(viewer, "a", 1));
        QVERIFY(!viewer.update("a", pixelsOf(tile), 13, 0));
        QCOMPARE(levelShown(user), 1);
        user.trigger("closeImage");
        QVERIFY(!viewer.update("a", pixelsOf(tile), 0, 0));
        QVERIFY(!viewer.close("a"));

        user.window.live().stopListening();
        QVERIFY(!showGrey(viewer, "a", 2));
        viewer.isStrict = true;
        QVERIFY_THROWS_EXCEPTION(client::Error, showGrey(viewer, "a", 2));
        listen(user);
        QVERIFY(showGrey(viewer, "a", 3));
        QCOMPARE(levelShown(user), 3);
        QCOMPARE(user.notices, QStringList());
    }

    void aBfloatIsNotTakenForAHalf() {
        struct Bfloat {
            std::uint16_t bits;
            explicit operator float() const { return std::bit_cast<float>(std::uint32_t{bits} << 16); }
        };
        START_WINDOW();
        listen(user);
        client::Viewer viewer;
        const std::array<Bfloat, 3> bfloats{{{0x3f80}, {0}, {0xc2f7}}};
        viewer.show("a", {bfloats.data(), 1, 2, 1, 2 * sizeof(Bfloat)});
        QTRY_COMPARE(numbersOf(user), std::vector<double>({1, -123.5}));
        const qfloat16 half(0.25F);
        viewer.show("a", {&half, 1, 1, 1});
        QTRY_COMPARE(numbersOf(user), std::vector<double>{0.25});
    }

    void aFastSenderEndsOnItsLastUpdate() {
        START_WINDOW();
        listen(user);
        Image expected = opaqueNoise({120, 90});
        client::Viewer viewer;
        viewer.show("render", pixelsOf(expected), client::Values::Srgb);
        QVERIFY(user.settle());
        const std::vector steps{makeStep(StepKind::Blur, {1.5})};
        user.steps().set({steps});
        QVERIFY(user.settle());
        const Document& document = *user.workspace().images.current();
        bool wentBlank = false;
        const QObject watcher;
        connect(&document, &Document::resultChanged, &watcher, [&] { wentBlank |= !document.result(); });
        auto sender = std::async(std::launch::async, [&] {
            for (int i = 0; i < 1500; ++i) {
                const Image patch = opaqueNoise({20, 7}, i).part({3, 0, 9, 7});
                expected.paste(patch, {i * 37 % 111, i * 11 % 83});
                viewer.update("render", pixelsOf(patch), i * 37 % 111, i * 11 % 83);
                std::this_thread::sleep_for(std::chrono::microseconds(i % 20 * 20));
            }
        });
        QTRY_VERIFY_WITH_TIMEOUT(sender.wait_for(std::chrono::seconds(0)) == std::future_status::ready,
                                 60000);
        QVERIFY(user.settle() && !wentBlank);
        QVERIFY(samePixels(document.image().pixels(), expected));
        QVERIFY(
            reference::judge(document.engine()->download(document.result().surface), expected, steps).error <=
            1);
        // Its steps are unsaved, and are kept without it.
        QTest::qWait(400);
        QVERIFY(!QDirIterator(qEnvironmentVariable("XDG_DATA_HOME"), {"pasted-*"}, QDir::Files,
                              QDirIterator::Subdirectories)
                     .hasNext());
    }

    void itIsMeasuredPausedKeptAndSaved() {
        START_WINDOW();
        listen(user);
        QVERIFY(user.open({files.add("truth.png", grey({16, 16}, 100))}));
        client::Viewer viewer;
        for (const int level : {151, 110, 101}) {
            showGrey(viewer, "render", level);
            QCOMPARE(levelShown(user, 1), level);
            QTRY_VERIFY(user.workspace().comparison.comparer().measures());
        }
        const PlotData& plot = user.find<Plot>("convergence")->shown();
        QTRY_COMPARE(plot.places.size(), 3);
        QVERIFY(std::abs(plot.series[0].values[0] - 20 * std::log10(5.0)) < 0.001);
        QVERIFY(std::abs(plot.series[0].values[2] - 20 * std::log10(255.0)) < 0.001);

        user.trigger("pauseLive");
        showGrey(viewer, "render", 30);
        QCOMPARE(levelShown(user, 1), 101);
        Driver::willChoose(files.filePath("saved.png"));
        user.trigger("saveResult");
        QVERIFY(user.settle() && samePixels(files.image("saved.png"), grey({16, 16}, 101)));
        user.trigger("keepLive");
        user.trigger("pauseLive");
        QVERIFY(user.settle());
        const ImageSet& images = user.workspace().images;
        QCOMPARE(images.at(1).image().pixels().number(0, 0, 0), 30);
        QCOMPARE(images.at(2).image().pixels().number(0, 0, 0), 101);
        viewer.close("render");
        QVERIFY(user.settle() && images.count() == 2);
    }

    void everyMessageOfTevIsUnderstood() {
        START_WINDOW();
        const TevSender sender(listen(user));
        using Numbers = std::vector<double>;
        sender.send(TevBytes::create("t", 2, 1, {"depth.Z", "B", "G", "R"}));
        sender.send(TevBytes::about(3, "t").text({"G"}).add(1, 0, 1, 1).floats({5}));
        QTRY_COMPARE(numbersOf(user), Numbers({0, 0, 0, 0, 5, 0}));
        sender.send(TevBytes::about(8, "t").add(true, 0));
        sender.send(TevBytes::about(1, "t"));
        sender.send(
            TevBytes::about(5, "t").add(2).text({"B", "depth.Z"}).add(0, 0, 2, 1).floats({1, 2, 3, 4}));
        QTRY_COMPARE(numbersOf(user), Numbers({0, 0, 1, 0, 5, 2}));
        QCOMPARE(numbersOf(user, "depth"), Numbers({3, 4}));
        sender.send(TevBytes::about(6, "t")
                        .add(2)
                        .text({"R", "G"})
                        .add(0, 0, 2, 1, 1L, 2L, 2L, -2L)
                        .floats({6, 7, 8, 9}));
        QTRY_COMPARE(numbersOf(user), Numbers({7, 8, 1, 9, 6, 2}));
        const QString path = files.add("a.png", grey({4, 4}, 9));
        const ImageSet& images = user.workspace().images;
        for (const QByteArray open : {TevBytes::about(7, path).text({""}), TevBytes::about(0, path + ":R")}) {
            sender.send(open);
            QTRY_VERIFY(images.find(path));
            sender.send(TevBytes(2).text({path}));
            QTRY_COMPARE(images.count(), 1);
        }
        sender.send(TevBytes(2).text({"t"}));
        QTRY_COMPARE(images.count(), 0);
        QCOMPARE(user.notices, QStringList());
    }

    void aTevClientStaysWhereTevOnlyWarns() {
        START_WINDOW();
        const int port = listen(user);
        TevSender(port).send(TevBytes::create("t", 2, 1, {"Y"}));
        QTRY_COMPARE(numbersOf(user).size(), 2);
        const auto tile = [](const char* image, const char* channel, int x, float value = 1) {
            return TevBytes::about(3, image).text({channel}).add(x, 0, 2, 1).floats({value, value});
        };
        const auto strided = [](long offset, long stride) {
            return TevBytes::about(6, "t").add(1).text({"Y"}).add(0, 0, 2, 1, offset, stride).floats({1, 2});
        };
        const std::pair<QByteArray, const char*> cases[]{
            {tile("t", "Y", 1), "does not lie within"},
            {tile("t", "Y", -1), "does not lie within"},
            {tile("t", "Y", INT_MAX), "does not lie within"},
            {tile("t", "Q", 0), "no channel"},
            {tile("closed, or a file", "Y", 0), "no live image"},
            {strided(1, 1), "reaches past"},
            {strided(0, -1), "reaches past"},
            {strided(1, INT64_MAX), "reaches past"},
            {TevBytes::about(4, "t").add(2), "shorter"},
            {TevBytes::about(99, "t"), "not known"},
            {TevBytes::create("t", 1 << 20, 1 << 20, {"Y"}), "1048576"},
            {TevBytes::create("t", 1 << 15, 1 << 15, QString("a b c d e f g h i j k l m n o p").split(' ')),
             "budget"}};
        for (double value = 1; const auto& [bytes, cause] : cases) {
            const TevSender sender(port);
            sender.send(bytes + bytes + QByteArray(tile("t", "Y", 0, float(++value))));
            QTRY_COMPARE(numbersOf(user), std::vector<double>({value, value}));
            QTRY_COMPARE(user.notices.size(), 1);
            QVERIFY2(user.notices.takeFirst().contains(cause), cause);
        }
        TevSender(port).send(
            TevBytes::about(5, "t").add(2).text({"Q", "Y"}).add(0, 0, 2, 1).floats({1, 2, 3, 4}));
        QTRY_COMPARE(numbersOf(user), std::vector<double>({3, 4}));
    }

    void aSenderThatCannotBeFollowedIsDroppedAndTheRestGoOn() {
        START_WINDOW();
        const int port = listen(user);
        const TevSender good(port);
        good.send(TevBytes::create("t", 2, 1, {"Y"}));
        // This one announces all the room that there is, and sends nothing.
        const TevSender silent(port);
        silent.send(TevBytes(0).add(quint32(hostBudget().limit()), char(6)).bytes.mid(1));
        QTRY_COMPARE(numbersOf(user).size(), 2);
        const QByteArray backwards =
            TevBytes::about(6, "t").add(1).text({"Y"}).add(0, 0, 2, 1, 1L, -1L).floats({1, 2});
        const std::pair<QByteArray, const char*> cases[]{{backwards.chopped(3), "middle of a message"},
                                                         {QByteArray("\xff\xff\xff\xff\6"), "budget"},
                                                         {QByteArray(4, '\0'), "0 bytes"},
                                                         {"GET / HTTP/1.1\r\n", "not tev's"}};
        for (const auto& [bytes, cause] : cases) {
            const TevSender bad(port);
            bad.send(bytes);
            bad.hangUp();
            QVERIFY(bad.hearsNothing());
            QTRY_COMPARE(user.notices.size(), 1);
            QVERIFY2(user.notices.takeFirst().contains(cause), cause);
        }
        good.send(backwards);
        QTRY_COMPARE(numbersOf(user), std::vector<double>({2, 1}));
    }

    void thereAreAtMost64Senders() {
        START_WINDOW();
        listen(user);
        std::list<client::Viewer> viewers(65);
        QVERIFY_THROWS_EXCEPTION(client::Error, showGrey(viewers.back(), "late", 1));
        showGrey(viewers.front(), "early", 50);
        QCOMPARE(levelShown(user), 50);
        QCOMPARE(user.window.live().server()->senders().size(), 64);
    }

    void aPortThatIsTakenLeavesTheOtherSenders() {
        START_WINDOW();
        user.window.live().listen({});
        client::Viewer viewer;
        const io::Socket taken = io::Socket::listenOn("127.0.0.1", 0);
        QVERIFY_THROWS_EXCEPTION(Error, user.window.live().listen(TcpAddress{.port = taken.port()}));
        QVERIFY(TevSender(listen(user)).isConnected);
        showGrey(viewer, "image", 50);
        QCOMPARE(levelShown(user), 50);
    }

    void aSecondWindowLeavesTheFirstOnesSocket() {
        START_WINDOW();
        listen(user);
        Driver second(onCpu);
        QVERIFY_THROWS_EXCEPTION(Error, second.window.live().listen({}));
        client::Viewer viewer;
        showGrey(viewer, "image", 50);
        QTRY_COMPARE(user.workspace().images.count(), 1);
    }

    void stacksStepAndPlayTogether() {
        START_WINDOW();
        listen(user);
        client::Viewer viewer;
        const Image frames = test_images::painted({16, 48}, {}, [](int, int y) {
            const int frame = y / 16;
            return reference::Pixel{{frame * 0.2, 0, 0, 1}};
        });
        const auto stack = client::Pixels(frames.row<std::uint8_t>(0), 16, 16, 4).stackOf(3);
        for (const char* name : {"a", "b"})
            viewer.show(name, stack, client::Values::Srgb);
        QTRY_COMPARE(user.workspace().images.count(), 2);
        QVERIFY(user.settle());
        user.press(Qt::Key_Period);
        QCOMPARE((QList{levelShown(user, 0), levelShown(user, 1)}), (QList{51, 51}));
        user.trigger("loop");
        user.trigger("play");
        QTRY_VERIFY(!user.window.series().player().isPlaying());
        QCOMPARE((QList{levelShown(user, 0), levelShown(user, 1)}), (QList{102, 102}));
        QCOMPARE(user.notices.filter("device memory"), QStringList());
    }

    void anImageMayCloseBehindTheExportDialog() {
        START_WINDOW();
        listen(user);
        client::Viewer viewer;
        showGrey(viewer, "a", 1);
        QCOMPARE(levelShown(user), 1);
        Driver::willAnswer([&](QWidget& dialog) {
            viewer.close("a");
            QTRY_COMPARE(user.workspace().images.count(), 0);
            static_cast<QDialog&>(dialog).accept();
        });
        user.trigger("saveResult");
        QVERIFY(user.notices.join(' ').contains("no longer open"));
    }
};

TEXELVIEW_WINDOW_TEST_MAIN(LiveTest)
#include "live_test.moc"
