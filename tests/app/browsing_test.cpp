// Walking folders in the real window, while their files change.
#include "app/driver.h"
#include "app/program.h"
#include "ui/widgets/plot.h"

#include <QListView>

using namespace texel;
using namespace texelview;

class BrowsingTest : public QObject {
    Q_OBJECT

private slots:
    void browsesInNaturalOrderPastABadFile() {
        const Files files;
        for (const int number : {1, 2, 10, 30})
            files.add(QString("%1.png").arg(number), grey({20, 20}, number));
        files.add("20.png", "no");
        Driver user(onCpu);
        QVERIFY(user.open({files.path()}));
        QList<int> seen;
        for (const Qt::Key key :
             {Qt::Key_Right, Qt::Key_Right, Qt::Key_Right, Qt::Key_Right, Qt::Key_Home, Qt::Key_End}) {
            user.press(key);
            seen << levelShown(user);
        }
        QCOMPARE(seen, (QList{2, 10, -1, 30, 1, 30}));
        const QAbstractItemModel* strip = user.find<QListView>("filmstrip")->model();
        QTRY_VERIFY(!strip->index(2, 0).data(Qt::DecorationRole).isNull());
        QCOMPARE(qRed(strip->index(2, 0).data(Qt::DecorationRole).value<QImage>().pixel(5, 5)), 10);

        user.press(Qt::Key_Home);
        QVERIFY(user.settle());
        QTRY_VERIFY(!user.window.browser().readingAhead().isRunning());
        user.press(Qt::Key_Right);
        // Read and drawn ahead, it is there before a single event has been handled.
        const RenderedFrame& frame = static_cast<PresenterClient&>(user.window.view()).frame();
        QCOMPARE(frame.scene.panes.at(0).content.label, "2.png");
        QCOMPARE(frame.image.row<uchar>(frame.image.height() / 2)[4 * (frame.image.width() / 2)], 2);
    }

    void walksTwoFoldersInStep() {
        const Files files;
        for (const auto& [name, level] :
             {std::pair{"a/x.png", 1}, {"a/y.png", 2}, {"b/x.png", 3}, {"b/xx.png", 4}, {"b/y.tif", 5}})
            files.add(name, grey({20, 20}, level));
        Driver user(onCpu);
        QVERIFY(user.open({files.filePath("a"), files.filePath("b")}));
        user.press(Qt::Key_K);
        user.workspace().viewModel.set(&ViewState::zoom, 8.0);
        user.press(Qt::Key_End);
        QCOMPARE((QList{levelShown(user, 0), levelShown(user, 1)}), (QList{2, 5}));
        QCOMPARE(user.workspace().viewModel.state().zoom, 8);
    }

    void reloadsAFileOnlyOnceItIsWhole() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", grey({20, 20}, 10)), files.add("b.png", grey({20, 20}, 10))}));
        user.workspace().viewModel.set(&ViewState::zoom, 8.0);
        files.add("b.png", grey({20, 20}, 20));
        QTRY_COMPARE(levelShown(user, 1), 20);
        QVERIFY(user.text("PSNR").endsWith("dB"));

        files.add("next.png", grey({20, 20}, 30));
        files.add("b.png", files.bytes("next.png").chopped(30));
        QTRY_COMPARE(user.label(1), "B  b.png, since changed");
        QCOMPARE(levelShown(user, 1), 20);
        files.add("b.png", files.bytes("next.png"));
        QTRY_COMPARE(levelShown(user, 1), 30);
        QCOMPARE(user.workspace().viewModel.state().zoom, 8);
        QCOMPARE(user.notices, QStringList());
    }

    void aFrameThatOneFolderLacksIsNeverMeasuredAgainstAnother() {
        const Files files;
        for (const auto& [name, level] : {std::pair{"old/out/1.png", 1},
                                          {"old/out/2.png", 2},
                                          {"new/out/2.png", 3},
                                          {"new/out/3.png", 4}})
            files.add(name, grey({20, 20}, level));
        Driver user(onCpu);
        QVERIFY(user.open({files.filePath("old/out"), files.filePath("new/out")}));
        QCOMPARE((QStringList{user.label(0), user.label(1)}),
                 (QStringList{"A  old/out/2.png", "B  new/out/2.png"}));
        user.press(Qt::Key_Right);
        QCOMPARE((QList{levelShown(user, 0), levelShown(user, 1)}), (QList{-1, 4}));
        QCOMPARE(user.label(0), "A  old/out/3.png\nno such file");
        QCOMPARE(user.text("PSNR"), "–");
        QVERIFY(!user.find<QAction>("saveResult")->isEnabled());

        files.add("old/out/3.png", grey({20, 20}, 4));
        QTRY_COMPARE(user.text("PSNR"), "identical");
        user.press(Qt::Key_Home);
        QCOMPARE((QList{levelShown(user, 0), levelShown(user, 1)}), (QList{1, -1}));
    }

    void aLayerIsChosenForBothSidesAndKept() {
        const Files files;
        for (const auto& [name, level] :
             {std::pair{"a/1.exr", 0.25F}, {"a/2.exr", 1.0F}, {"b/1.exr", 0.25F}, {"b/2.exr", 1.0F}}) {
            // Renamed in the header, blue and green become one layer and red another.
            files.add(name, test_images::flat({20, 20}, {{level, 0, 0, 1}}, Depth::F32));
            files.add(name,
                      files.bytes(name).replace(QByteArray("R\0\2\0\0\0", 6), QByteArray("Z\0\2\0\0\0", 6)));
        }
        Driver user(onCpu);
        QVERIFY(user.open({files.filePath("a"), files.filePath("b")}));
        user.window.opener().reopen(*user.workspace().images.current(), 1, "Z");
        QCOMPARE((QList{levelShown(user, 0), levelShown(user, 1)}), (QList{64, 64}));
        user.press(Qt::Key_Right);
        QCOMPARE((QList{levelShown(user, 0), levelShown(user, 1)}), (QList{255, 255}));
        QCOMPARE(user.label(1), "B  b/2.exr · Z");
        QVERIFY(Run(files, "compare a/1.exr b/1.exr").output.contains("layer Z"));
    }

    void aLoneFileInAnotherFolderStays() {
        const Files files;
        for (const auto& [name, level] :
             {std::pair{"a/1.png", 1}, {"a/2.png", 2}, {"b/other.png", 3}, {"b/web.png", 4}})
            files.add(name, grey({20, 20}, level));
        Driver user(onCpu);
        QVERIFY(user.open({files.filePath("a/1.png"), files.filePath("b/web.png")}));
        user.press(Qt::Key_Right);
        QCOMPARE((QList{levelShown(user, 0), levelShown(user, 1)}), (QList{2, 4}));
    }

    void aFolderThatIsMadeAgainIsFollowed() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("out/a.png", grey({20, 20}, 10))}));
        QVERIFY(QDir(files.filePath("out")).removeRecursively());
        QTRY_COMPARE(user.label(0), "a.png, deleted");
        files.add("out/b.png", grey({20, 20}, 30));
        files.add("out/a.png", grey({20, 20}, 20));
        QTRY_COMPARE(levelShown(user), 20);
        QTRY_COMPARE(user.window.browser().paths().size(), 2);
    }

    void deletingTheFileOnShowKeepsThePlace() {
        for (const auto& [key, level] : {std::pair{Qt::Key_Right, 10}, {Qt::Key_Left, 2}}) {
            const Files files;
            for (const int number : {1, 2, 3, 10, 11})
                files.add(QString("%1.png").arg(number), grey({20, 20}, number));
            Driver user(onCpu);
            QVERIFY(user.open({files.filePath("3.png")}) && QFile::remove(files.filePath("3.png")));
            QTRY_COMPARE(user.window.browser().paths().size(), 4);
            user.press(key);
            QCOMPARE(levelShown(user), level);
        }
    }

    void aBadFirstFileDoesNotCloseItsFolder() {
        const Files files;
        files.add("1.png", "no");
        files.add("2.png", grey({20, 20}, 2));
        Driver user({.settings = {.recipe = {{makeStep(StepKind::Crop, {9, 9, 0, 0})}},
                                  .backend = {BackendKind::Cpu}}});
        QVERIFY(user.open({files.path()}));
        QVERIFY(user.label(0).contains("not an image"));
        for (const char* command :
             {"measureVisible", "profileRow", "worst", "zoomIn", "wipe", "difference", "side"}) {
            user.trigger(command);
            QVERIFY(!user.look().isNull());
        }
        user.press(Qt::Key_Right);
        QCOMPARE(levelShown(user, 1), 2);
        QCOMPARE(user.notices.join('|'), "");
    }

    void dataStaysDataPastABadFileAndIsReadAhead() {
        const Files files;
        files.add("2.png", "no");
        for (const int number : {1, 3, 4})
            files.add(QString("%1.png").arg(number), grey({20, 20}, number));
        Driver user(onCpu);
        QVERIFY(user.open({}));
        user.window.opener().open(
            {ImageRequest{.path = files.filePath("1.png"), .part = {.takenAs = io::TakenAs::Data}}}, false);
        for (int i = 0; i < 2; ++i) {
            QVERIFY(user.settle());
            user.press(Qt::Key_Right);
        }
        QVERIFY(user.settle());
        QTRY_VERIFY(!user.window.browser().readingAhead().isRunning());
        user.press(Qt::Key_Right);
        const Document& document = *user.workspace().images.current();
        QCOMPARE(document.name(), "4.png");
        QVERIFY(document.image().info.pixelFormat.isData());
    }

    void aMissingFrameArrivesUnderAnyName() {
        const Files files;
        for (const char* name :
             {"a_01.png", "a_02.png", "a_03.png", "b_01.png", "b_03.png", "x/1.png", "x/2.png", "y/1.tif"})
            files.add(name, grey({20, 20}, 5));
        for (const auto& [a, b, late] :
             {std::tuple{"a_01.png", "b_01.png", "b_02.png"}, {"x/1.png", "y/1.tif", "y/2.tif"}}) {
            Driver user(onCpu);
            QVERIFY(user.open({files.filePath(a), files.filePath(b)}));
            user.press(Qt::Key_Right);
            QCOMPARE(levelShown(user, 1), -1);
            files.add(late, grey({20, 20}, 7));
            QTRY_COMPARE(levelShown(user, 1), 7);
        }
    }

    void aLoneImageLeavesItsLabelBehind() {
        const Files files;
        files.add("2.png", grey({20, 20}, 2));
        Driver user(onCpu);
        QVERIFY(user.open({files.add("1.png", grey({20, 20}, 1))}));
        user.workspace().images.current()->setLabel("first");
        user.press(Qt::Key_Right);
        QVERIFY(user.settle());
        QCOMPARE(user.label(0), "2.png");
    }

    void aMissingFileHasNoLineProfile() {
        const Files files;
        for (const char* name : {"a/1.png", "a/2.png", "b/1.png"})
            files.add(name, grey({20, 20}, 5));
        Driver user(onCpu);
        QVERIFY(user.open({files.filePath("a"), files.filePath("b")}));
        user.workspace().viewModel.set(&ViewState::line, QLineF(1, 1, 15, 15));
        const Plot& plot = *user.find<Plot>("profile");
        QTRY_VERIFY(!plot.shown().places.empty());
        user.press(Qt::Key_Right);
        QTRY_VERIFY(plot.shown().places.empty());
    }
};

TEXELVIEW_WINDOW_TEST_MAIN(BrowsingTest)
#include "browsing_test.moc"
