<tool id="splicecombo_filter" name="SpliceCombo filter" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>an aligner's spurious splice junctions</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="about" operation="operation_3695"/>
    <command detect_errors="aggressive"><![CDATA[
@ENVIRONMENT@
@LINK_MODEL@
@LINK_GENOME@
ln -s '$junctions' junctions &&
@SPLICECOMBO@ filter
--model @MODEL@
--genome genome
--junctions junctions
--min-probability $min_probability
@THREADS@
--output kept
--scores scores.tsv
    ]]></command>
    <inputs>
        <expand macro="model"/>
        <expand macro="genome"/>
        <!-- Taking txt, and so every table, keeps Galaxy from converting SJ.out.tab to BED. -->
        <param argument="--junctions" type="data" format="txt,bam,unsorted.bam,qname_sorted.bam,cram" label="Junctions" help="STAR's SJ.out.tab, junction BED, intron hints or a list of introns; or spliced alignments (BAM, CRAM, PAF, PSL). To pool the reads of several samples, concatenate their tables first."/>
        <param argument="--min-probability" type="float" min="0" max="1" value="0.1" label="Lowest score to keep" help="0.1 loses few real junctions; 0.5 gives a confident set."/>
    </inputs>
    <outputs>
        <data name="kept" format_source="junctions" from_work_dir="kept" label="@JOB@: junctions kept by @MODEL_NAME@">
            <change_format>
                <when input_dataset="junctions" attribute="ext" value="bam" format="bed"/>
                <when input_dataset="junctions" attribute="ext" value="unsorted.bam" format="bed"/>
                <when input_dataset="junctions" attribute="ext" value="qname_sorted.bam" format="bed"/>
                <when input_dataset="junctions" attribute="ext" value="cram" format="bed"/>
                <when input_dataset="junctions" attribute="ext" value="sam" format="bed"/>
                <when input_dataset="junctions" attribute="ext" value="paf" format="bed"/>
                <when input_dataset="junctions" attribute="ext" value="psl" format="bed"/>
            </change_format>
            <actions>
                <expand macro="genome_build"/>
            </actions>
        </data>
        <data name="scores" format="tabular" from_work_dir="scores.tsv" label="@JOB@: a score and a reason for each junction">
            <actions>
                <expand macro="genome_build"/>
            </actions>
        </data>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <expand macro="arabidopsis_model"/>
            <expand macro="history_genome" file="test.fa.gz" ftype="fasta.gz"/>
            <param name="junctions" value="SJ.out.tab" ftype="interval"/>
            <param name="min_probability" value="0.5"/>
            <output name="kept" ftype="interval">
                <metadata name="dbkey" value="araTha1"/>
                <assert_contents>
                    <has_n_columns n="9"/>
                    <has_n_lines min="650" max="749"/>
                </assert_contents>
            </output>
            <output name="scores" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="751"/>
                    <has_text text="&#9;dropped&#9;noncanonical&#9;"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="2">
            <expand macro="arabidopsis_model"/>
            <expand macro="cached_genome"/>
            <param name="junctions" value="reads.bam" ftype="bam"/>
            <output name="kept" ftype="bed">
                <assert_contents>
                    <has_line_matching expression="chr1_\d+\t\d+\t\d+\tintron\t\d+\t[+-]" min="5"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Scores each junction that an aligner reported, by its sequence and by its reads, and removes
those that are likely to be spurious: weak sites with few reads, and junctions that join two
genes. A minor isoform with good support is kept.

A dropped junction is doubtful, not proven false, and a kept one need not be annotated.

@MODEL_HELP@

**Outputs**

The **kept** rows, unchanged, for example for STAR's second pass. Alignments have no rows of
junctions, so theirs are written as intron BED with the reads as the score.

The **scores** of all rows, zero-based and half-open. These are the first columns::

    contig  start  end    strand  probability  status   reason               reads
    chr1    3913   3995   +       0.998        kept     strong_sequence      87
    chr1    4276   60485  +       0.000001     dropped  joins_distant_sites  1
    ]]></help>
    <expand macro="citations"/>
</tool>
