<tool id="splicecombo_audit" name="SpliceCombo audit" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>an annotation for doubtful introns</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="about" operation="operation_2428"/>
    <command detect_errors="aggressive"><![CDATA[
@ENVIRONMENT@
@LINK_MODEL@
@LINK_GENOME@
@LINK_ANNOTATION@
@SPLICECOMBO@ audit
--model @MODEL@
--genome genome
@ANNOTATION@
@REGIONS@
$doubtful_only
--threshold $advanced.threshold
--distance $advanced.distance
@THREADS@
--output introns.tsv
    ]]></command>
    <expand macro="region_list"/>
    <inputs>
        <expand macro="model"/>
        <expand macro="genome"/>
        <expand macro="annotation"/>
        <expand macro="regions"/>
        <param argument="--doubtful-only" type="boolean" truevalue="--doubtful-only" falsevalue="" checked="false" label="List only the doubtful introns"/>
        <section name="advanced" title="Advanced settings" expanded="false">
            <param argument="--threshold" type="float" min="0" max="1" value="0.001" label="Probability below which a site is weak"/>
            <param argument="--distance" type="integer" min="0" max="1000" value="30" label="Bases to search for a stronger site"/>
            <expand macro="annotation_settings"/>
        </section>
    </inputs>
    <outputs>
        <data name="introns" format="tabular" from_work_dir="introns.tsv" label="@JOB@: introns judged by @MODEL_NAME@">
            <actions>
                <expand macro="genome_build"/>
            </actions>
        </data>
    </outputs>
    <tests>
        <!-- One junction's donor is 4 bases from the real site. -->
        <test expect_num_outputs="1">
            <expand macro="arabidopsis_model"/>
            <expand macro="history_genome" file="test.fa.gz" ftype="fasta.gz"/>
            <param name="annotation" value="SJ.out.tab"/>
            <expand macro="listed_regions" names="chr1_20700525:1-12000"/>
            <output name="introns" ftype="tabular">
                <metadata name="dbkey" value="araTha1"/>
                <assert_contents>
                    <not_has_text text="chr1_1953307"/>
                    <has_text text="&#9;ok&#9;" min="4"/>
                    <has_line_matching expression=".*\tdoubtful\t\S*better_donor\S*\t\d+\t-4\t.*"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Scores both ends of every intron in an annotation. An intron is doubtful if an end is
improbable, is not GT, GC or AG, or has a much stronger site of the same type nearby. The table
names that site, which is often the correction. An intron that seems to join two genes is
doubtful too.

@MODEL_HELP@

**Output**

One row for each distinct intron; positions count from 1. These are some of the columns::

    contig  start  end   donor_probability  status    reasons                  better_donor_shift
    chr1    3914   3995  0.987              ok        NA                       NA
    chr1    4281   4485  0.0002             doubtful  weak_donor,better_donor  -4

A shift of -4 means that the stronger site lies 4 bases upstream.
    ]]></help>
    <expand macro="citations"/>
</tool>
