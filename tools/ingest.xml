<tool id="splicecombo_ingest" name="SpliceCombo ingest" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>stage 1: check known genes against a genome</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="about" operation="operation_1812"/>
    <command detect_errors="aggressive"><![CDATA[
@ENVIRONMENT@
@LINK_GENOME@
@LINK_ANNOTATION@
@SPLICECOMBO@ ingest
--genome genome
@ANNOTATION@
--output transcripts.bed
    ]]></command>
    <inputs>
        <expand macro="genome"/>
        <expand macro="annotation"/>
        <section name="advanced" title="Advanced settings" expanded="false">
            <expand macro="annotation_settings"/>
        </section>
    </inputs>
    <outputs>
        <data name="transcripts" format="bed12" from_work_dir="transcripts.bed" label="@JOB@: transcripts">
            <actions>
                <expand macro="genome_build"/>
            </actions>
        </data>
    </outputs>
    <tests>
        <!-- EMBL, which Galaxy types as txt, supplies both the sequence and the genes. -->
        <test expect_num_outputs="1">
            <conditional name="genome">
                <param name="source" value="text"/>
                <param name="file" value="piece.embl" dbkey="araTha1"/>
            </conditional>
            <param name="annotation" value="piece.embl" dbkey="araTha1"/>
            <output name="transcripts" ftype="bed12">
                <metadata name="dbkey" value="araTha1"/>
                <assert_contents>
                    <has_n_columns n="12"/>
                    <has_n_lines n="5"/>
                </assert_contents>
            </output>
        </test>
        <!-- Two formats: 5 transcripts, and alignments whose n-th junction has n reads -->
        <test expect_num_outputs="1">
            <expand macro="cached_genome"/>
            <param name="annotation" value="piece.gb,reads.bam"/>
            <section name="advanced">
                <param name="min_reads" value="18"/>
            </section>
            <output name="transcripts" ftype="bed12">
                <metadata name="dbkey" value="araTha_test"/>
                <assert_contents>
                    <has_n_columns n="12"/>
                    <has_n_lines n="8"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Reads any number of files of known genes or RNA-seq junctions, checks them against the
genome, and writes them in the one form that the later stages take. Its summary counts what
was kept and skipped, and the introns by motif. It stops if few introns are GT-AG, which
usually means that the annotation belongs to another assembly.

A GenBank or EMBL file can be both the genome and the annotation.

**Output**

BED12 with one transcript a line. The thick part is the coding sequence::

    chr1  3630  5899  AT1G01010.1  0  +  3759  5630  0  3  283,281,461  0,365,1808

@STAGES_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
