<tool id="splicecombo_explain" name="SpliceCombo explain" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>the cases and partner sites behind a call</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="about" operation="operation_0361"/>
    <command detect_errors="aggressive"><![CDATA[
@ENVIRONMENT@
@LINK_MODEL@
@LINK_GENOME@
ln -s '$sites' sites &&
@SPLICECOMBO@ explain
--model @MODEL@
--genome genome
--sites sites
@REGIONS@
--cases $cases
@THREADS@
--output evidence.tsv
    ]]></command>
    <expand macro="region_list"/>
    <inputs>
        <expand macro="predictions" name="sites" label="Sites to explain" help="Rows from SpliceCombo predict. Filter them first, or choose a part of the genome below."/>
        <expand macro="model"/>
        <expand macro="genome" label="Genome that the sites were predicted in"/>
        <expand macro="regions"/>
        <param argument="--cases" type="integer" min="1" max="100" value="5" label="Nearest cases to list for each site"/>
    </inputs>
    <outputs>
        <data name="evidence" format="tabular" from_work_dir="evidence.tsv" label="@JOB@: evidence from @MODEL_NAME@">
            <actions>
                <expand macro="genome_build"/>
            </actions>
        </data>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="sites" value="sites.tsv" ftype="tabular"/>
            <expand macro="arabidopsis_model"/>
            <expand macro="cached_genome"/>
            <conditional name="regions">
                <param name="source" value="bed"/>
                <param name="file" value="regions.bed" ftype="bed"/>
            </conditional>
            <param name="cases" value="2"/>
            <output name="evidence" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="chr1_20700525\t5082\t-\tdonor\t.*\tcase\t2\ttrue\t.*"/>
                    <has_line_matching expression="chr1_20700525\t5082\t-\tdonor\t.*\tintron_partner\t.*\t5004\t-\tacceptor"/>
                    <not_has_text text="case&#9;3"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Shows why the model judged a site as it did: the training cases that resemble it most, and the
neighbouring sites that support it. Choose the model that predicted the sites.

**Output**

Several rows of evidence for each site. These are some of the columns::

    offset  type   evidence        label  similarity  support  other_contig  other_offset
    3913    donor  case            true   0.71        NA       chr1          80412
    3913    donor  intron_partner  NA     NA          0.98     chr1          3995

A *case* is a true or false site that the model retained from training; its position is in the
training genome. An *exon partner* or *intron partner* is the likeliest site at the other end
of the exon or the intron.
    ]]></help>
    <expand macro="citations"/>
</tool>
