// Nothing that a command is given is destroyed, overlooked or misreported.
#include "app/program.h"

#include <QJsonArray>
#include <QRegularExpression>
#include <QTest>

#include <csignal>

#include <linux/capability.h>
#include <sys/prctl.h>

using namespace texel;
using test_images::samePixels;

namespace {

const QString latin = texelview::losslessText("caf\xe9");

QStringList pairsOf(const Run& run) {
    QStringList pairs;
    for (const auto& pair : run.json()["pairs"].toArray())
        pairs << pair.toObject()["name"].toString() + ' ' + pair.toObject()["status"].toString();
    pairs.sort();
    return pairs;
}

QMap<QString, QByteArray> contentsOf(const Files& files) {
    QMap<QString, QByteArray> contents;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(files.path().toStdString()))
        contents[entry.path().c_str()] = files.bytes(entry.path().c_str());
    return contents;
}

} // namespace

class SafetyTest : public QObject {
    Q_OBJECT

private slots:
    void aColonStartsAnOrdinaryName() {
        const Files files;
        files.add("in/:0.png", grey({40, 40}, 1));
        files.add("other/:0.png", grey({40, 40}, 2));
        files.add("in/:r.json", R"({"version": 1, "steps": [{"step": "scale", "x": 0.25}]})");
        QCOMPARE(Run::inShell(files, "cd in; tv process . -o ../out --recipe :r.json --overwrite").outcome(),
                 "0");
        QCOMPARE((QList{files.image("in/:0.png").width(), files.image("out/:0.png").width()}),
                 (QList{40, 10}));
        QCOMPARE(Run::inShell(files, "cd in; tv compare . ../other --max-differing 0").outcome(), "1");
        QCOMPARE(Run::inShell(files, "mv in :in; tv :in --size 200x200 --screenshot :shot.png").outcome(),
                 "0");
        QCOMPARE(files.image("./:shot.png").row<uchar>(100)[400], 1);
    }

    void namesNeedNotBeUtf8() {
        const Files files;
        files.add(latin + '/' + latin + ".png", grey({8, 8}, 10));
        const auto run = [&](const QString& line) { return Run::inShell(files, R"(n=$'caf\xe9'; )" + line); };
        QCOMPARE(run("tv process $n -o $n-2 --difference $n/$n.png --save-recipe $n.json").outcome(), "0");
        QVERIFY(samePixels(files.image(latin + "-2/" + latin + ".png"), grey({8, 8}, 0)));
        QCOMPARE(run("ls $n/* | tv process - -o listed --recipe $n.json").outcome(), "0");
        QVERIFY(samePixels(files.image("listed/" + latin + ".png"), grey({8, 8}, 0)));
        QCOMPARE(pairsOf(run("tv compare $n $n-2 --json --max-differing 0")),
                 QStringList{R"(caf\xE9.png fail)"});
        QVERIFY(run("tv info $n.png").refused(R"(caf\xE9.png: no such file)"));
    }

    void noOutputReplacesAnInputOrAnOutput_data() {
        QTest::addColumn<QString>("line");
        for (const char* line :
             {"process a.png -o new.png --save-recipe new.png",
              "process a.png -o new.png --save-recipe x/../new.png",
              "process a.png -o new.png --save-recipe dangling.png", "process x -o y --save-recipe x/a.png",
              "process x -o y --save-recipe y/a.png", "process a.png -o table.png --lut table.png",
              "process a.png -o recipe.png --recipe recipe.png", "process a.png b.png -o crossed",
              "compare a.png b.png --csv new --report ./new", "compare a.png b.png --csv hard.png",
              "compare a.png b.png --map new.png --csv dangling.png", "compare x y --csv y/a.png",
              "compare x y --report x/a.png", "compare x y --map maps --csv maps/a.png.png",
              "x --screenshot x/a.png", "a.png --screenshot new.png --save-recipe new.png"})
            QTest::newRow(line) << line;
    }
    void noOutputReplacesAnInputOrAnOutput() {
        QFETCH(QString, line);
        const Files files;
        int level = 0;
        for (const char* name : {"a.png", "b.png", "x/a.png", "y/a.png"})
            files.add(name, grey({12, 12}, ++level));
        files.add("table.png", "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n");
        files.add("recipe.png", R"({"version": 1, "steps": []})");
        files.link("dangling.png", "new.png");
        files.link("crossed/a.png", "../b.png");
        QVERIFY(QDir(files.path()).mkdir("maps"));
        std::filesystem::create_hard_link(files.filePath("b.png").toStdString(),
                                          files.filePath("hard.png").toStdString());
        const auto before = contentsOf(files);
        const Run run(files, qPrintable(line + " --overwrite"));
        QVERIFY2(run.refused("would replace"), qPrintable(run.outcome()));
        QVERIFY(contentsOf(files) == before);
    }

    void processMayReplaceWhatItRead() {
        const Files files;
        files.add("a.png", grey({8, 8}, 10));
        files.add("sum.png", grey({8, 8}, 20));
        files.add("r.json", R"({"version": 1, "light": "encoded", "steps": []})");
        QCOMPARE(
            Run(files,
                "process a.png -o sum.png --recipe r.json --add sum.png --save-recipe r.json --overwrite")
                .outcome(),
            "0");
        QCOMPARE(Run(files, "process a.png -o a.png --recipe r.json --overwrite").outcome(), "0");
        QVERIFY(samePixels(files.image("a.png"), grey({8, 8}, 40)));
    }

    void aDanglingLinkIsFollowed() {
        const Files files;
        files.add("a.png", grey({8, 8}, 10));
        files.link("out.png", "real.png");
        files.link("folder", "real-folder");
        QCOMPARE(Run(files, "process a.png -o out.png").outcome(), "0");
        QCOMPARE(Run(files, "process a.png -o folder/").outcome(), "0");
        QVERIFY(QFileInfo(files.filePath("out.png")).isSymLink());
        for (const char* name : {"real.png", "real-folder/a.png"})
            QCOMPARE(files.image(name).width(), 8);
    }

    void anInterruptedBatchInPlaceSaysHowToGoOn() {
        const Files files;
        constexpr int count = 150;
        files.add("in/0.png", opaqueNoise({400, 300}));
        for (int i = 1; i < count; ++i)
            files.add(QString("in/%1.png").arg(i), files.bytes("in/0.png"));
        const QByteArray original = files.bytes("in/0.png");
        QProcess process;
        process.setWorkingDirectory(files.path());
        process.start(Run::program(),
                      QString("process in -o in --blur 9 --scale 0.5 --overwrite").split(' '));
        while (files.bytes("in/0.png") == original && !process.waitForFinished(1)) {
        }
        kill(pid_t(process.processId()), SIGINT);
        QVERIFY(process.waitForFinished(60000));
        const QString advice = process.readAllStandardError();
        const QString list = QRegularExpression(R"(give - < (\S+))").match(advice).captured(1);
        QVERIFY2(!advice.contains("--skip-existing") && !list.isEmpty(), qPrintable(advice));
        QCOMPARE(
            Run::inShell(
                files, QString("tv process - < %1 -o in --blur 9 --scale 0.5 --overwrite && rm %1").arg(list))
                .outcome(),
            "0");
        for (int i = 0; i < count; ++i)
            QCOMPARE(files.image(QString("in/%1.png").arg(i)).width(), 200);
    }

    void twoWorkersShareAFolder() {
        const Files files;
        files.add("a.png", opaqueNoise({300, 200}));
        for (int i = 0; i < 100; ++i)
            files.link(QString("in/%1.png").arg(i), "../a.png");
        const QString worker = "tv process in -o out --blur 2 --skip-existing --save-recipe r.json";
        QCOMPARE(Run::inShell(files, worker + " & " + worker + " && wait $!").outcome(), "0");
        QCOMPARE(QDir(files.filePath("out")).entryList(QDir::Files | QDir::Hidden).size(), 100);
    }

    void linksThatLeadBackAreNotFollowed() {
        const Files files;
        for (const QString side : {"a", "b"}) {
            files.add(side + "/run/x.png", grey({4, 4}, 1));
            files.link(side + "/latest", ".");
            files.link(side + "/run/up", "../..");
            files.link(side + "/best", "run");
        }
        const Run run = Run::inShell(files, R"(timeout 20 "$0" compare a b --json)");
        QCOMPARE(run.outcome(), "0");
        QCOMPARE(pairsOf(run), (QStringList{"best/x.png identical", "run/x.png identical"}));
        QVERIFY(run.json()["remarks"][0].toString().contains("not followed"));
    }

    void anUnreadableSubfolderIsNamedAndTheRestGoOn() {
        const Files files;
        for (const char* name : {"a/x.png", "b/x.png", "a/shut/y.png", "b/shut/y.png"})
            files.add(name, grey({4, 4}, 1));
        QVERIFY(QFile::setPermissions(files.filePath("b/shut"), {}));
        const Run run(files, {"compare", "a", "b", "--json"}, {}, [] {
            for (const int rootsKey : {CAP_DAC_OVERRIDE, CAP_DAC_READ_SEARCH})
                prctl(PR_CAPBSET_DROP, rootsKey);
        });
        QFile::setPermissions(files.filePath("b/shut"),
                              QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
        QVERIFY2(run.refused("b/shut: the folder cannot be read"), qPrintable(run.outcome()));
        QCOMPARE(pairsOf(run), (QStringList{"shut error", "x.png identical"}));
    }

    void blankLinesInAListAreSkipped() {
        const Files files;
        files.add("a.png", grey({4, 4}, 1));
        QCOMPARE(Run(files, {"process", "-", "-o", "out"}, " \n\t\r\na.png\n  ").outcome(), "0");
        QCOMPARE(files.image("out/a.png").width(), 4);
    }

    void inputsMayBePipes() {
        const Files files;
        const Image image = opaqueNoise({300, 200});
        files.add("a.png", image);
        files.add("r.json", R"({"version": 1, "steps": [{"step": "blend", "file": "a.png"}]})");
        for (const char* line :
             {"cat a.png | tv process /dev/stdin -o out.png --recipe <(cat r.json) --blend <(cat a.png)",
              "mkfifo late; (sleep 0.3; cat a.png > late) & tv process late -o out.png",
              "tv <(cat a.png) --zoom 100 --size 300x200 --screenshot raw.png && tv compare raw.png <(cat "
              "raw.png) "
              "--report r.html && cp a.png out.png"}) {
            QCOMPARE(Run::inShell(files, line).outcome(), "0");
            QVERIFY(samePixels(files.image("out.png"), image));
            QFile::remove(files.filePath("out.png"));
        }
        QVERIFY(files.bytes("r.html").contains("data:image/png"));
        QVERIFY(Run::inShell(files, "yes 2>&- | tv info /dev/stdin").refused("not an image"));
        QVERIFY(Run::inShell(files, "tv info <(true)").refused("empty"));
    }

    void theFiguresOutliveAReportThatFails() {
        const Files files;
        files.add("a.png", opaqueNoise({200, 200}, 1));
        files.add("b.png", opaqueNoise({200, 200}, 2));
        const Run run =
            Run::inShell(files, "ulimit -f 8; tv compare a.png b.png --csv f.csv --report r.html");
        QVERIFY2(run.refused("r.html"), qPrintable(run.outcome()));
        QVERIFY(run.output.contains("PSNR") && files.bytes("f.csv").contains("b.png"));
    }

    void aRecipeSavedThroughALinkOpensByEitherName() {
        const Files files;
        files.add("a.png", grey({4, 4}, 10));
        files.add("real/sub/other", QByteArray("x"));
        files.link("link", "real/sub");
        QCOMPARE(Run(files, "process --add a.png --save-recipe link/r.json").outcome(), "0");
        for (const QByteArray name : {"link/r.json", "real/sub/r.json"})
            QCOMPARE(Run(files, "process a.png -o b.png --overwrite --recipe " + name).outcome(), "0");
    }
};

QTEST_GUILESS_MAIN(SafetyTest)
#include "safety_test.moc"
